"""What a message does to the open drafts: which it adds, changes and removes."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from conversations.finance.dates import find_dates
from conversations.finance.figures import find_figures
from conversations.intent.words import Words
from conversations.memory.reading.words import is_small_talk
from conversations.text import one_line

from ..models import Claim, ExpenseRate
from ..models.claims import plain
from ..wording import label
from .amounts import amounts_paid
from .choosing import Candidates
from .cues import CUES, says
from .expense import FIGURES, asks_after_rules, expense_in, purpose_in, things_in
from .filling import Fields, Filler
from .items import Item, items_in
from .lists import is_a_removal
from .measures import Measure, quantity_at, rates_for
from .references import Draft, Reference, reference_in

MOST_EXPENSES = 20
MOST_CHARACTERS = 4000
CHOICES_LISTED = 5
TOO_MANY = (
    f"I take up to {MOST_EXPENSES} expenses and {MOST_CHARACTERS:,} characters in a message, "
    "so nothing was drafted. Send them in several messages."
)
NO_RATE = "No rate is set for {}, so I have not drafted that. Ask an admin to set one."


@dataclass
class Change:
    fields: Fields
    drafts: list[int] = field(default_factory=list)
    """Empty for a new expense."""
    drop: bool = False


@dataclass
class Plan:
    drafts: Sequence[Draft] = ()
    """As the message found them, oldest first."""
    rates: Sequence[ExpenseRate] = ()
    takes_reasons: bool = False
    changes: list[Change] = field(default_factory=list, init=False)
    remarks: list[str] = field(default_factory=list, init=False)
    """How something was read, or why it was not."""
    undecided: list[tuple[Item, list[Draft]]] = field(default_factory=list, init=False)
    """What waits for the user to choose a rate, or one of these drafts."""

    def read(self, words: Words) -> "Plan":
        if len(words.message) > MOST_CHARACTERS:
            if "question" not in words.tone and find_figures(words.message[:MOST_CHARACTERS]):
                self.remarks.append(TOO_MANY)
        elif not (self._takes_a_choice(words) or self._takes_a_reason(words)):
            self._take_all(words)
        return self

    def _take_all(self, words: Words) -> None:
        if asks_after_rules(words):
            return
        items = items_in(words, takes_reasons=self.takes_reasons)
        if len(items) > MOST_EXPENSES:
            self.remarks.append(TOO_MANY)
            return
        unpriced = [draft for draft in self.drafts if not draft.claim.amount]
        if 1 < len(items) == len(unpriced) and all(item.is_only_an_amount for item in items):
            for item, draft in zip(items, unpriced, strict=True):
                self._apply(item, item.text, [draft])
            return
        for item in items:
            self._take(item)

    def _takes_a_choice(self, words: Words) -> bool:
        """A short answer to the "Which one?" that the last message got."""
        if not (words.earlier and words.is_terse) or len(words.earlier[0]) > MOST_CHARACTERS:
            return False
        last, answer = replace(self), words.message
        last._take_all(replace(words, message=words.earlier[0], earlier=()))
        for item, choices in last.undecided:
            if choices:
                chosen = reference_in(answer, choices)
                picked = choices if says(answer, "all") else chosen.drafts
                is_only_that = not (amounts_paid(Words(chosen.rest)) or says(answer, "was"))
                if picked and is_only_that and (len(picked) == 1 or says(answer, "all")):
                    self._apply(item, reference_in(item.text, self.drafts).rest, picked)
            elif item.measure and not amounts_paid(words):
                rates = rates_for(item.measure, answer, self.rates)
                if len(rates) == 1:
                    self._add_measured(item, item.measure, rates)
        return bool(self.changes)

    def _takes_a_reason(self, words: Words) -> bool:
        """Whatever is said when only that was asked for, unless it is about something else."""
        text = words.message
        waiting = [draft for draft in self.drafts if "reason" in draft.lacks]
        if not waiting or "?" in text or is_small_talk(text) or is_a_removal(text):
            return False
        cues = CUES.found_in(text, "reason")
        subject = text[: cues[0].start] if cues else text
        if amounts_paid(Words(subject)) or Item(Words(subject), {}).measure:
            return False
        if words.is_terse and not cues and self._is_other(words):
            return False
        named = reference_in(subject, waiting).drafts
        reason = text[cues[0].end :].strip(" :,.") if cues and not cues[0].start else text
        self._change({"reason": one_line(reason, Claim.PURPOSE_LENGTH)}, named or waiting)
        self.remarks.append("I took that as your reason, which the approver will see.")
        return True

    def _is_other(self, words: Words) -> bool:
        told = expense_in(words, Claim().as_text())
        is_an_order = "claim" in CUES.names_in(words.message, "expense")
        return is_an_order or bool(told and told.fields.keys() & FIGURES)

    def _take(self, item: Item) -> None:
        reference = reference_in(item.text, self.drafts)
        if is_a_removal(item.text):
            self._choose(item, reference, self._candidates.for_removal(item, reference))
        elif meant := self._candidates.meant(item, reference):
            self._choose(item, reference, meant)
        elif measure := item.measure:
            self._add_measured(item, measure, rates_for(measure, item.text, self.rates))
        else:
            self._add(item)

    def _choose(self, item: Item, reference: Reference, meant: list[Draft]) -> None:
        """Several drafts take a date or a currency together, and seldom anything else."""
        text = reference.rest
        if not meant:
            self.remarks.append("I have removed nothing. Name the open draft that is to go.")
            return
        is_priced = bool(amounts_paid(Words(text)) or item.measure or item.nights)
        is_for_one = is_priced or is_a_removal(text) or bool(reference.drafts or things_in(text))
        if not is_for_one and says(text, "it"):
            is_for_one = all(not draft.lacks for draft in meant)
        if len(meant) > 1 and is_for_one and not says(text, "all"):
            choices = "; ".join(label(draft.claim) for draft in meant[:CHOICES_LISTED])
            self.remarks.append(f"Which one do you mean: {choices}? Say “the first”, for example.")
            self.undecided.append((item, meant))
        else:
            self._apply(item, text, meant)

    def _apply(self, item: Item, text: str, drafts: list[Draft]) -> None:
        if is_a_removal(text):
            self.changes.append(Change({}, [draft.claim.pk for draft in drafts], drop=True))
            self.remarks += [f"I have removed {label(draft.claim)}." for draft in drafts]
            return
        item = replace(item, words=replace(item.words, message=text))
        for draft in drafts:
            if (fields := self._filler.revised(item, draft)) is not None:
                self._change(fields, [draft])

    def _add(self, item: Item) -> None:
        if (told := self._filler.told(item, None)) is None:
            return
        before = self.changes[-1].fields if self.changes else {}
        if "purpose" not in told:  # "Taxi 20 on Monday and 25 on Tuesday"
            told |= {name: before[name] for name in ("category", "purpose") if name in before}
        if says(item.text, "same_day") and (
            days := [d.claim.date for d in self._candidates.in_focus()]
        ):
            told = {"date": str(days[-1] or "")} | told
        self.changes.append(Change(item.shared | told | item.details))

    def _add_measured(self, item: Item, measure: Measure, rates: list[ExpenseRate]) -> None:
        if not rates:
            self.remarks.append(
                NO_RATE.format("daily allowances" if measure.unit == "day" else "mileage")
            )
        elif len(rates) > 1:
            told, choices = item.text[measure.start : measure.end], "; ".join(map(str, rates))
            self.remarks.append(f"Which rate is for the {told}? {choices}.")
            self.undecided.append((item, []))
        else:
            days = find_dates(item.text, item.words.today)
            days = [day for day in days if not measure.start <= day.start < measure.end]
            fields = {
                "rate": rates[0].name,
                "quantity": plain(quantity_at(rates[0], measure)),
                "date": days[0].text if days else item.shared.get("date", ""),
                "purpose": purpose_in(item.text, [*days]),
            }
            self.changes.append(Change(fields))

    def _change(self, fields: Fields, drafts: list[Draft]) -> None:
        ids = [draft.claim.pk for draft in drafts]
        last = self.changes[-1] if self.changes else None
        if last and last.drafts and not last.drop and last.fields == fields:
            last.drafts += ids
        else:
            self.changes.append(Change(fields, ids))

    @property
    def _candidates(self) -> Candidates:
        taken = {pk for change in self.changes for pk in change.drafts}
        priced = {draft.claim.pk for draft in self.drafts if draft.claim.amount}
        is_correcting = any(
            "amount" in change.fields and priced.intersection(change.drafts)
            for change in self.changes[-1:]
        )
        return Candidates(self.drafts, taken, not self.changes, is_correcting)

    @property
    def _filler(self) -> Filler:
        return Filler(self.rates, self.remarks)
