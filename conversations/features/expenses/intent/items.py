"""The expenses of a message, each with what was said once for all of them."""

from dataclasses import dataclass, field, replace

from conversations.finance.currencies import codes_for
from conversations.finance.dates import find_dates
from conversations.intent.words import Words
from conversations.text import one_line

from ..models import Category, Claim
from .abroad import conversion_in
from .amounts import amounts_paid
from .cues import CUES, says
from .expense import category_in, currency_in, purpose_in, things_in
from .lists import pieces_of
from .measures import Measure, counted, in_digits, measure_in


@dataclass
class Item:
    words: Words
    """Without its conversion and its reason."""
    details: dict[str, str]
    shared: dict[str, str] = field(default_factory=dict)
    """For the fields that it does not give itself."""

    @property
    def text(self) -> str:
        return self.words.message

    @property
    def is_only_an_amount(self) -> bool:
        amounts = amounts_paid(self.words)
        return len(amounts) == 1 and not purpose_in(self.text, [*amounts])

    @property
    def measure(self) -> Measure | None:
        """One that a rate prices, which the length of a taxi ride is not."""
        if not (found := measure_in(self.text)):
            return None
        rest = Words(self.text[: found.start] + self.text[found.end :])
        is_own = found.unit == "day" or says(self.text, "driven") or not things_in(self.text)
        return found if is_own and not amounts_paid(rest) else None

    @property
    def nights(self) -> Measure | None:
        is_a_stay = category_in(self.text) in ("", Category.LODGING)
        return counted(self.text, "night") if is_a_stay else None


def items_in(words: Words, *, takes_reasons: bool) -> list[Item]:
    items = [_item(text, words, takes_reasons) for text in pieces_of(words.message, words.today)]
    if len(items) > 1:
        currencies = [_currency_of(item) for item in items]
        _share_the_currency(items, currencies)
        _share_exchange_rates(items, currencies)
        _share_dates(items)
    return items


def _item(text: str, words: Words, takes_reasons: bool) -> Item:
    details, text = conversion_in(in_digits(text))
    if takes_reasons and (cues := CUES.found_in(text, "reason")):
        reason = text[cues[0].end :].strip(" ,.")
        details["reason"], text = one_line(reason, Claim.PURPOSE_LENGTH), text[: cues[0].start]
    return Item(replace(words, message=text), details)


def _currency_of(item: Item) -> str:
    amounts = amounts_paid(item.words)
    signs = [sign for amount in amounts for sign in amount.signs]
    return currency_in(item.text, [*amounts]) or next(iter(signs), "")


def _share_the_currency(items: list[Item], named: list[str]) -> None:
    for_all = named[-1] if says(items[-1].text, "all") else ""
    if len({tuple(codes_for([sign])) for sign in named if sign}) == 1:
        for_all = next(filter(None, named))
    for item, own in zip(items, named, strict=True):
        if for_all and not own:
            item.shared["currency"] = for_all


def _share_exchange_rates(items: list[Item], named: list[str]) -> None:
    """A rate is for all that are in its currency, and have no conversion of their own."""
    signs = [own or item.shared.get("currency", "") for item, own in zip(items, named, strict=True)]
    priced = [(item, tuple(codes_for([s]))) for item, s in zip(items, signs, strict=True) if s]
    rates = {codes: rate for item, codes in priced if (rate := item.details.get("exchange_rate"))}
    for item, codes in priced:
        if codes in rates and "charged" not in item.details:
            item.shared["exchange_rate"] = rates[codes]


def _share_dates(items: list[Item]) -> None:
    """The only date is for all. Of several, one that heads its expense holds until the next."""
    dates = [find_dates(item.text, item.words.today) for item in items]
    told = [day.text for days in dates for day in days]
    for_all = told[-1] if len(told) == 1 or (dates[-1] and says(items[-1].text, "all")) else ""
    heading = previous = ""
    for item, days in zip(items, dates, strict=True):
        if days:
            things = things_in(item.text)
            leads = (
                days[0].start < things[0].start
                if things
                else not purpose_in(item.text[: days[0].start], [])
            )
            heading, previous = days[0].text if leads else "", days[0].text
        elif day := (previous if says(item.text, "same_day") else "") or heading or for_all:
            item.shared["date"] = day
