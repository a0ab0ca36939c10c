"""Whether an item of a message is a new expense, or else which drafts it may be about."""

from collections.abc import Sequence
from dataclasses import dataclass

from conversations.finance.currencies import codes_for
from conversations.finance.dates import find_dates

from ..models import Category, Claim
from .amounts import amounts_paid
from .cues import CUES, says
from .expense import FIGURES, expense_in, purpose_in, things_in
from .items import Item
from .lists import without_the_order
from .references import Draft, Reference


@dataclass(frozen=True)
class Candidates:
    drafts: Sequence[Draft]
    taken: set[int]
    """Those that earlier items of the message have changed."""
    is_first: bool
    is_correcting: bool
    """The item before this one corrected an amount, as in "taxi was 22 and lunch 17"."""

    def for_removal(self, item: Item, reference: Reference) -> list[Draft]:
        # "All except the taxi" names the very one to keep.
        if says(without_the_order(item.text), "keep"):
            return []
        if reference.drafts or things_in(item.text):
            return reference.drafts
        if says(item.text, "all"):
            return list(self.drafts)
        is_vague = says(item.text, "it") or "claim" in CUES.names_in(item.text, "expense")
        return self.in_focus() if is_vague else []

    def meant(self, item: Item, reference: Reference) -> list[Draft]:
        """The drafts that it may be about. None if it is a new expense."""
        text, named = item.text, reference.drafts
        if reference.is_pointed or not self.drafts:
            return named
        is_priced = bool(amounts_paid(item.words) or item.measure)
        is_mistake = says(text, "mistake")
        if says(text, "another") and not is_mistake and (is_priced or things_in(text)):
            return []
        if named:
            if not is_priced or is_mistake or (says(text, "card") and says(text, "was")):
                return named
            is_definite = any((c.name, c.start) == ("the", 0) for c in CUES.found_in(text, "lead"))
            is_dated = bool(find_dates(text, item.words.today))
            if is_definite or ((says(text, "was") or self.is_correcting) and not is_dated):
                return named
            return self._untouched([draft for draft in named if not draft.claim.amount])
        if item.measure:
            return [d for d in self.in_focus() if d.claim.rate and (is_mistake or says(text, "it"))]
        if things_in(text):
            return self._described(item, is_priced=is_priced)
        return self._answered(item)

    def _described(self, item: Item, *, is_priced: bool) -> list[Draft]:
        """It says what was bought, and no draft is called that."""
        if says(item.text, "it") and says(item.text, "mistake"):
            return self.in_focus()
        vague = [d for d in self.drafts if not d.claim.category or not d.claim.purpose]
        if is_priced:
            paid = {figure.readings[0] for figure in amounts_paid(item.words)}
            vague = [d for d in vague if paid & d.prices or not (d.prices or d.claim.category)]
        elif "claim" in CUES.names_in(item.text, "expense"):
            vague = [d for d in vague if not d.prices]
        return self._untouched(vague)

    def _answered(self, item: Item) -> list[Draft]:
        """It names no draft, so it is for those that lack what it gives."""
        text = item.text
        told = expense_in(item.words, Claim().as_text())
        given = {*item.details, *(told.fields if told else ())}
        if item.nights:
            stays = [d for d in self.drafts if d.claim.category == Category.LODGING]
            return stays if says(text, "mistake") or "amount" not in given else []
        if not (given or told):
            return []
        if "amount" in given or (told and told.question):
            if foreign := [d for d in self.drafts if is_a_charge(item, d)]:
                return [d for d in foreign if "charged" in d.lacks] or foreign
            if unpriced := self._untouched([d for d in self.drafts if not d.claim.amount]):
                return unpriced
            is_about_one = says(text, "mistake") or says(text, "it") or "purpose" not in given
            return self.in_focus() if is_about_one and self.is_first else []
        if says(text, "all"):
            return list(self.drafts)
        asked = given & FIGURES or given
        if "exchange_rate" in given:
            asked = {"charged", "home_currency"}
        return [d for d in self.drafts if asked & d.lacks] or self.in_focus()

    def in_focus(self) -> list[Draft]:
        return [draft for draft in self.drafts if draft.is_in_focus] or list(self.drafts)

    def _untouched(self, drafts: list[Draft]) -> list[Draft]:
        return [draft for draft in drafts if draft.claim.pk not in self.taken]


def is_a_charge(item: Item, draft: Draft) -> bool:
    """Whether its amount is what the draft's came to in another currency."""
    claim, amounts = draft.claim, amounts_paid(item.words)
    if len(amounts) != 1 or not (claim.amount and claim.currency) or "charged" in item.details:
        return False
    codes = codes_for(amounts[0].signs)
    if claim.currency in codes or not (codes or claim.is_foreign):
        return False
    is_asked = "charged" in draft.lacks and claim.home_currency in codes
    is_bare = not says(item.text, "mistake") and not purpose_in(item.text, [*amounts])
    return says(item.text, "card") or (is_asked and is_bare)
