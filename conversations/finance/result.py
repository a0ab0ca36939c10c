"""What a calculator gives: all that its card shows, and the few lines that a model reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

ZERO, CENT = Decimal(0), Decimal("0.01")


class Unworkable(ValueError):
    """Each input is valid, but together they have no answer. Its text says why."""


@dataclass(frozen=True)
class Line:
    label: str
    values: Sequence[Decimal]
    """One for today, then one for the end of each month."""


@dataclass(frozen=True)
class Schedule:
    columns: Sequence[str]
    rows: Sequence[Sequence[Decimal]]
    """One for each month."""


@dataclass(frozen=True)
class Result:
    answer: str
    figures: dict[str, str]
    given: str
    """The inputs, as a sentence."""
    assumptions: Sequence[str]
    chart_title: str
    lines: Sequence[Line]
    schedule: Schedule

    def in_brief(self) -> str:
        figures = "; ".join(f"{label}: {value}" for label, value in self.figures.items())
        return f"{self.answer}\n{figures}.\nGiven: {self.given}"


def cents(amount: Decimal) -> Decimal:
    return amount.quantize(CENT, ROUND_HALF_UP)


def money(amount: Decimal) -> str:
    return f"{cents(amount):,}"


def percent(rate: Decimal) -> str:
    return f"{rate.normalize():f}%"


def in_months(count: int) -> str:
    return "1 month" if count == 1 else f"{count} months"
