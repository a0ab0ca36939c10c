"""What the lines above and below a table say of it."""

import re
from collections.abc import Iterable
from decimal import Decimal

from conversations.features.ledger.reading.amounts import figure, read_amounts
from conversations.features.ledger.reading.dates import is_date
from conversations.features.ledger.reading.tables import labels
from conversations.features.ledger.reading.tables.sheets import Line

DATE = re.compile(r"(?<!\d)\d\d?([./-])\d\d?\1\d{4}")


def dates_in(lines: Iterable[Line]) -> list[str]:
    return [found[0] for line in lines for cell in line.cells for found in DATE.finditer(cell)]


def account_in(lines: Iterable[Line]) -> str:
    for label, values in _labelled(lines):
        if "account" in labels.meanings(label) and values and re.search(r"\d{4}", values[0]):
            return values[0]
    return ""


def balances_in(lines: Iterable[Line], currency: str) -> dict[str, Decimal]:
    """By the keys of SUMMARIES."""
    found: dict[str, Decimal] = {}
    for label, values in _labelled(lines):
        figures = [value for value in values if figure(value) and not is_date(value)]
        if (kind := labels.summary(label)) and len(figures) == 1:
            amount = read_amounts([figures[0].removeprefix("+")], currency)[0]
            if amount is not None:
                found.setdefault(kind, abs(amount) if figures[0].lower().endswith("cr") else amount)
    return found


def _labelled(lines: Iterable[Line]) -> Iterable[tuple[str, list[str]]]:
    """A label's value follows it in its own cell, after a colon, or in the next."""
    for line in lines:
        first, *rest = filter(None, line.cells)
        label, _, value = first.partition(":")
        yield label, [value.strip(), *rest] if value.strip() else rest
