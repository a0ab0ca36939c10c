"""The fields that an item of a message gives a draft."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from ..models import Category, Claim, ExpenseRate
from ..models.claims import plain, rounded
from .amounts import amounts_paid
from .choosing import is_a_charge
from .cues import CUES
from .expense import FIGURES, expense_in, purpose_in
from .items import Item
from .measures import counted, quantity_at, rates_for
from .references import Draft, reference_in

Fields = dict[str, str]


@dataclass(frozen=True)
class Filler:
    rates: Sequence[ExpenseRate]
    remarks: list[str]
    """It adds how it read a figure, or why it could not."""

    def revised(self, item: Item, draft: Draft) -> Fields | None:
        claim, text = draft.claim, item.text
        if is_a_charge(item, draft):
            return item.details | {"charged": amounts_paid(item.words)[0].text}
        rate = next((each for each in self.rates if each.name == claim.rate), None)
        measure = item.measure or counted(text, "day")
        if rate and measure and rates_for(measure, "", [rate]):
            return {"quantity": plain(quantity_at(rate, measure))}
        if rate and (amounts := amounts_paid(item.words)) and not amounts[0].signs:
            return {"quantity": amounts[0].text}
        if (told := self.told(item, claim.as_text())) is None:
            return item.details or None
        fields = told | item.details
        is_named = bool(reference_in(text, [draft]).drafts)
        if (is_named and told.keys() & {*FIGURES, "quantity"}) or item.details:
            fields = {
                n: v
                for n, v in fields.items()
                if n not in ("category", "purpose") or n in draft.lacks
            }
        if not claim.amount:
            fields = {n: v for n, v in item.shared.items() if n in draft.lacks} | fields
        if claim.category == Category.LODGING:
            fields |= self._restayed(item, claim, fields)
        return fields

    def _restayed(self, item: Item, claim: Claim, fields: Fields) -> Fields:
        """A stay's total, after a new price or a new number of nights."""
        amounts, nights = amounts_paid(item.words), claim.quantity
        if not nights or not (amounts or claim.amount):
            return {}
        nightly = (claim.amount or 0) / nights
        if item.nights and not amounts:
            return {"amount": self._stay(nightly, item.nights.number, claim)}
        if item.nights or len(amounts) != 1 or amounts[0].doubt or nights == 1:
            return {}
        price, cues = amounts[0].value, CUES.names_in(item.text, "expense")
        is_nearer_a_night = price * price < nightly * (claim.amount or 0)
        if "each" in cues or (is_nearer_a_night and "total" not in cues):
            return {"amount": " ".join([self._stay(price, nights, claim), *amounts[0].signs])}
        self.remarks.append(f"I read {amounts[0].text} as the total for {plain(nights)} nights.")
        return {}

    def _stay(self, nightly: Decimal, nights: Decimal, claim: Claim) -> str:
        price = plain(rounded(nightly, claim.currency))
        self.remarks.append(f"I read that as {plain(nights)} nights at {price} a night.")
        return f"{rounded(nightly * nights, claim.currency):f}"

    def told(self, item: Item, card: Fields | None) -> Fields | None:
        if not (expense := expense_in(item.words, card)):
            return {"quantity": plain(item.nights.number)} if item.nights and card else None
        if expense.question and expense.question not in self.remarks:
            self.remarks.append(expense.question)
        fields = expense.fields
        if nights := item.nights:
            fields["quantity"] = plain(nights.number)
            if "purpose" in fields:
                stay = item.text[nights.start : nights.end]
                rest = purpose_in(fields["purpose"].replace(stay, ""), [])
                fields["purpose"] = rest.replace(" ,", ",").replace(",,", ",") or fields["purpose"]
            if not card:
                fields["category"] = Category.LODGING
        return fields
