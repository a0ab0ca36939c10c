"""Putting figures into a calculator's fields."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any

from conversations.finance.figures import Kind
from conversations.intent.mentions import Mention
from conversations.text import listed

from ..kinds import CALCULATORS
from ..kinds.payoff import Debt
from .recipes import HIGH_RATE, PAYMENT, PAYOFF, Recipe, Slot

# A new figure corrects an old one only if it is within this many times of it.
SAME_ORDER = 12
# From here up, pay that is given without a period may well be a year's.
YEARLY_PAY = 20_000
NUMBER = re.compile(r"(\d{1,13}(?:\.\d{1,8})?)%?")


@dataclass(frozen=True)
class Given:
    value: Decimal
    """As `Mention.size`: by the month, by the year for a rate, and in months for a term."""
    wrote: str = ""
    """The user's spelling. Empty if it is carried over from a card."""
    remembered: bool = False
    doubt: str = ""
    origin: str = ""
    """Where it is from, if not from the user's words."""

    @property
    def cited(self) -> str:
        return f"{self.wrote} ({self.origin})" if self.origin else f"“{self.wrote}”"

    @classmethod
    def of(cls, mention: Mention) -> "Given":
        period = f" a {mention.period}" if mention.period else ""
        return cls(mention.size, mention.figure.text + period, doubt=mention.figure.doubt)

    @classmethod
    def sum_of(cls, parts: Sequence["Given"]) -> "Given":
        return cls(
            sum((part.value for part in parts), Decimal(0)),
            " + ".join(part.wrote or f"{part.value:,}" for part in parts),
            any(part.remembered for part in parts),
            next((part.doubt for part in parts if part.doubt), ""),
            "; ".join(dict.fromkeys(part.origin for part in parts if part.origin)),
        )


@dataclass
class Filling:
    """A calculator's fields, as far as they are known."""

    recipe: Recipe
    given: dict[str, Given] = field(default_factory=dict)
    debts: list[str] = field(default_factory=lambda: [""])
    """For a payoff, each debt's name."""

    @classmethod
    def of_arguments(cls, recipe: Recipe, arguments: dict[str, Any]) -> "Filling":
        """Of a card or a stored call. What is no number is left out."""
        debts = arguments.get("debts")
        rows = [row for row in debts if isinstance(row, dict)] if isinstance(debts, list) else []
        filling = cls(recipe, debts=[str(row.get("name", "")) for row in rows or [{}]])
        flat = arguments | {
            f"debts.{n}.{name}": value for n, row in enumerate(rows) for name, value in row.items()
        }
        for slot in filling.slots:
            if number := NUMBER.fullmatch(str(flat.get(slot.name))):
                value = Decimal(number[1]) * slot.months_per_unit
                filling.given[slot.name] = Given(
                    round(value, 0) if slot.kind == Kind.TERM else value
                )
        return filling

    def copy(self) -> "Filling":
        return replace(self, given=dict(self.given), debts=list(self.debts))

    @property
    def slots(self) -> list[Slot]:
        if self.recipe != PAYOFF:
            return list(self.recipe.slots)
        of_debts = [
            replace(
                slot,
                name=f"debts.{n}.{slot.name}",
                ask=f"{slot.ask} of {name or f'debt {n + 1}'}"
                if slot.ask and len(self.debts) > 1
                else slot.ask,
            )
            for n, name in enumerate(self.debts)
            for slot in PAYOFF.slots
            if slot != PAYMENT
        ]
        return [*of_debts, PAYMENT]

    @property
    def missing(self) -> list[Slot]:
        known = set(self.clear)
        if known.intersection(self.recipe.one_of):
            known.update(self.recipe.one_of)
        return [slot for slot in self.slots if slot.ask and slot.name not in known]

    @property
    def clear(self) -> dict[str, Given]:
        return {name: given for name, given in self.given.items() if not given.doubt}

    @property
    def question(self) -> str:
        """Empty when the calculator can run."""
        doubts = [given.doubt for given in self.given.values() if given.doubt]
        if asks := [slot.ask for slot in self.missing if slot.name not in self.given]:
            doubts.append(f"To work this out, can you tell me {listed(asks)}?")
        return " ".join(doubts)

    @property
    def origins(self) -> str:
        return " · ".join(f"{label}: {given.cited}" for label, given in self.quoted())

    @property
    def reminder(self) -> str:
        told = [given.wrote for _, given in self.quoted() if given.remembered]
        found = [f"{label.lower()} {given.wrote}" for label, given in self.quoted() if given.origin]
        sources = {"what you told me before": told, "your statements": found}
        return " ".join(
            f"I am using {source}: {listed(used)}." for source, used in sources.items() if used
        )

    def quoted(self) -> Iterator[tuple[str, Given]]:
        for slot in self.slots:
            if (given := self.clear.get(slot.name)) and given.wrote:
                yield self._label(slot), given

    def with_origins(self, origins: str) -> "Filling":
        """Of a stored call: a figure that was not the user's own still says where it is from."""
        filling = self.copy()
        for slot in self.slots:
            cited = rf"(?:^| · ){re.escape(self._label(slot))}: ([\d,. +]+) \(([^)]+)\)"
            if slot.name in self.given and (found := re.search(cited, origins)):
                filling.given[slot.name] = replace(
                    self.given[slot.name], wrote=found[1], origin=found[2]
                )
        return filling

    def _label(self, slot: Slot) -> str:
        *row, name = slot.name.split(".")
        form = Debt if row else CALCULATORS[self.recipe.kind]
        title = str(form.model_fields[name].title).partition(",")[0]
        debt = self.debts[int(row[1])] if row and len(self.debts) > 1 else ""
        return f"{title} ({debt})" if debt else title

    def arguments(self) -> dict[str, Any]:
        rows: list[dict[str, str]] = [{"name": name} if name else {} for name in self.debts]
        arguments: dict[str, Any] = {"debts": rows} if self.recipe == PAYOFF else {}
        for slot in self.slots:
            if given := self.clear.get(slot.name):
                *row, name = slot.name.split(".")
                (rows[int(row[1])] if row else arguments)[name] = _written(slot, given.value)
        return arguments

    def place(self, mentions: Iterable[Mention], only: list[Slot] | None = None) -> list[Mention]:
        """Fill the empty fields, the best fit first. Returns the figures that found none."""
        left = list(mentions)
        while pairs := [
            (slot, mention)
            for slot in (self.slots if only is None else only)
            for mention in left
            if slot.name not in self.given and slot.takes(mention) and not mention.is_small_number
        ]:
            self._put(*min(pairs, key=lambda pair: _misfit(*pair)), left)
        return left

    def amend(self, mentions: Iterable[Mention]) -> list[Mention]:
        """Fill what was asked for, and else replace the likeliest value. Returns the rest."""
        left, before = list(mentions), dict(self.clear)
        # The rates of several debts are given in the order in which they were asked for.
        is_listed = len(self.debts) > 1 and all(each.kind == Kind.RATE for each in left)
        ranked = sorted(left, key=lambda each: (not each.role, -each.size))
        for mention in list(left) if is_listed else ranked:
            if mention.role == "extra":
                for slot in self.slots:
                    if slot.monthly and slot.name in before and "payment" in slot.roles:
                        self.given[slot.name] = Given.sum_of([before[slot.name], Given.of(mention)])
                        left.remove(mention)
                continue
            asked = [slot for slot in self.missing if _answers(mention, slot)]
            if asked:
                row = row_called(mention.debt_name, self.debts)
                asked = [slot for slot in asked if slot.name.startswith(row)] or asked
                slot = min(asked, key=lambda slot: _misfit(slot, mention))
                self._put(slot, mention, left)
            elif slot_ := self._corrected(mention, before):
                before.pop(slot_.name, None)
                self._put(slot_, mention, left)
        return left

    def _corrected(self, mention: Mention, before: dict[str, Given]) -> Slot | None:
        def times_apart(slot: Slot) -> Decimal:
            less, more = sorted([before[slot.name].value + 1, mention.size + 1])
            return more / less

        slots = [slot for slot in self.slots if slot.takes(mention)]
        if mention.debt_name.lower() in (names := [name.lower() for name in self.debts]):
            row = f"debts.{names.index(mention.debt_name.lower())}."
            if mention.debt_name and mention.role != "payment":
                slots = [slot for slot in slots if slot.name.startswith(row)] or slots
        if mention.role and (empty := [slot for slot in slots if slot.name not in self.given]):
            return empty[0]
        slot = min((slot for slot in slots if slot.name in before), key=times_apart, default=None)
        is_plain = mention.kind == Kind.AMOUNT and not mention.role
        return None if slot and is_plain and times_apart(slot) > SAME_ORDER else slot

    def _put(self, slot: Slot, mention: Mention, left: list[Mention]) -> None:
        given = Given.of(mention)
        if slot.kind == Kind.TERM and mention.kind != Kind.TERM:
            given = replace(given, value=given.value * slot.months_per_unit)
        if slot.name == "income" and not mention.period and given.value >= YEARLY_PAY:
            pay = given.wrote
            doubt = f"Do you take home “{pay} a month” or “{pay} a year”? Write it that way."
            given = replace(given, doubt=given.doubt or doubt)
        self.given[slot.name] = given
        left.remove(mention)


def row_called(name: str, debts: Sequence[str]) -> str:
    """The start of its fields' paths, if just one of the debts has the name in its own."""
    rows = [n for n, debt in enumerate(debts) if name and name.lower() in debt.lower()]
    return f"debts.{rows[0]}." if len(rows) == 1 else ""


def _answers(mention: Mention, slot: Slot) -> bool:
    """A bare "30" can answer a question for a rate or a term."""
    if mention.is_small_number and slot.kind != Kind.AMOUNT:
        return True
    return slot.takes(mention) or mention.kind == slot.kind == Kind.RATE


def _misfit(slot: Slot, mention: Mention) -> tuple[int, Decimal]:
    """A figure that its words describe goes first, and then the largest or the most typical."""
    undescribed = slot.roles.index("") if "" in slot.roles else len(slot.roles)
    preference = (
        slot.roles.index(mention.role) - undescribed
        if mention.role in slot.roles and mention.role
        else 0
    )
    if slot.typical is not None:
        return preference, abs(min(mention.size, Decimal(HIGH_RATE)) - slot.typical)
    return preference, -mention.size if slot.kind == Kind.AMOUNT else Decimal(0)


def _written(slot: Slot, value: Decimal) -> str:
    if slot.kind == Kind.AMOUNT:
        return f"{value:.2f}".removesuffix(".00")
    number = f"{round(value / slot.months_per_unit, 4).normalize():f}"
    return f"{number}%" if slot.kind == Kind.RATE else number
