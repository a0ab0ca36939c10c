"""Distances, days and nights, and the rates that they are claimed at."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from conversations.finance.figures import find_figures
from conversations.intent.cues import WORD, folded

from ..models import ExpenseRate
from .cues import CUES, says

KILOMETRES = {"km": Decimal(1), "mile": Decimal("1.609344")}
SPELLED = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
NUMBER = re.compile(rf"(?<![\w.,])(\d[\d.,]{{0,11}}|{'|'.join(SPELLED)})[ -]?$", re.IGNORECASE)
TIMES = re.compile(r"(\d{1,3}) ?x? (?=per ?diem)", re.IGNORECASE)


class Measure(NamedTuple):
    number: Decimal
    unit: str
    start: int
    end: int


def counted(text: str, *units: str) -> Measure | None:
    for unit in CUES.found_in(text, "unit"):
        if unit.name in units and (
            found := NUMBER.search(text, max(unit.start - 13, 0), unit.start)
        ):
            if (word := found[1].lower()) in SPELLED:
                return Measure(Decimal(SPELLED.index(word) + 1), unit.name, found.start(), unit.end)
            if (figures := find_figures(word)) and not figures[0].doubt:
                return Measure(figures[0].value, unit.name, found.start(), unit.end)
    return None


def measure_in(text: str) -> Measure | None:
    """A distance, or the days of an allowance."""
    if not says(text, "allowance"):
        distance = counted(text, *KILOMETRES)
        if distance and says(text, "both_ways"):
            return distance._replace(number=2 * distance.number)
        return distance
    if times := TIMES.search(text):
        return Measure(Decimal(times[1]), "day", *times.span())
    return counted(text, "day", *KILOMETRES)


def in_digits(text: str) -> str:
    """With "two nights" as "2 nights", which is how a price is multiplied."""
    if nights := counted(text, "night"):
        told = text[nights.start : nights.end]
        told = re.sub("^[A-Za-z]+", str(nights.number), told)
        return text[: nights.start] + told + text[nights.end :]
    return text


def rates_for(measure: Measure, text: str, rates: Sequence[ExpenseRate]) -> list[ExpenseRate]:
    """Of its kind, those whose names the text comes nearest to, and then those in its own unit."""
    said = set(WORD.findall(folded(text)))

    def fit(rate: ExpenseRate) -> tuple[int, bool]:
        named = {word for word in WORD.findall(folded(rate.name)) if len(word) > 1} & said
        telling = [word for word in named if not CUES.found_in(word, "unit", "filler")]
        return len(telling), rate.unit == measure.unit

    kind = [rate for rate in rates if (rate.unit in KILOMETRES) == (measure.unit in KILOMETRES)]
    best = max(map(fit, kind), default=None)
    return [rate for rate in kind if fit(rate) == best]


def quantity_at(rate: ExpenseRate, measure: Measure) -> Decimal:
    if rate.unit == measure.unit:
        return measure.number
    return round(measure.number * KILOMETRES[measure.unit] / KILOMETRES[rate.unit], 1)
