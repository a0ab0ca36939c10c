"""Telling a line's date and amounts from its other words."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from conversations.features.ledger.reading.amounts import Figure, figure
from conversations.features.ledger.reading.dates import is_date
from conversations.features.ledger.reading.pdf.lines import Cell, Line

CENTS = re.compile(r"[.,]\d\d(?![\d.,])")
DAY_AND_MONTH = re.compile(r"(\d\d?([./-])\d\d?)\.?")
MONTH_FIRST = re.compile(r"[^\W\d]{3}")
LEAP_YEAR = 2000
FAR = 10_000
"""Past the edge of any page."""
MARKS = {"CR", "DR", "Cr", "Dr", "S", "H", "C", "D", "+", "-", "−", "–"}


class Amount(NamedTuple):
    cell: Cell
    figure: Figure

    @property
    def has_cents(self) -> bool:
        return bool(CENTS.search(self.cell.text))


def with_year(day: str, year: int) -> str:
    numeric = DAY_AND_MONTH.fullmatch(day)
    return f"{numeric[1]}{numeric[2]}{year}" if numeric else f"{day} {year}"


def is_day(text: str) -> bool:
    """A date, with its year or without."""
    if not any(map(str.isdigit, text)) or text.isdigit():
        return False
    is_yearless = DAY_AND_MONTH.fullmatch(text) or MONTH_FIRST.search(text)
    return is_date(text) or bool(is_yearless and is_date(with_year(text, LEAP_YEAR)))


def take_date(cells: Sequence[Cell]) -> tuple[str, list[Cell]]:
    """The date that the cells begin with, if any, and what follows it."""
    words = cells[0].words if cells else []
    for length in range(min(len(words), 5), 0, -1):
        if is_day(day := Cell(words[:length]).text.rstrip("*†")):
            rest = [Cell(words[length:])] if words[length:] else []
            return day, [*rest, *cells[1:]]
    return "", list(cells)


def take_amounts(cells: Sequence[Cell]) -> tuple[list[Amount], list[Cell]]:
    """Each number that ends a cell, and the other cells."""
    amounts: list[Amount] = []
    rest = []
    for cell in _with_marks(cells):
        words, own = cell.words, []
        while words and (amount := _last_amount(Cell(words))):
            own.append(amount)
            words = words[: -len(amount.cell.words)]
        amounts += reversed(own)
        if words:
            rest.append(Cell(words))
    return amounts, rest


def has_money(line: Line) -> bool:
    return any(amount.has_cents for amount in take_amounts(line.cells)[0])


def dated_amounts(line: Line) -> list[Cell]:
    day, rest = take_date(line.cells)
    return [amount.cell for amount in take_amounts(rest)[0] if amount.has_cents] if day else []


def in_columns(lines: list[Line]) -> list[Line]:
    """Where the rows are running text, their amounts are moved out into columns."""
    rows = {line.number: cells for line in lines if (cells := dated_amounts(line))}
    if not rows or any(len(line.cells) > 1 for line in lines if line.number in rows):
        return lines
    return [_spread(line, rows[line.number]) if line.number in rows else line for line in lines]


def _spread(line: Line, amounts: list[Cell]) -> Line:
    words = [word for word in line.cells[0].words if word.left < amounts[0].left]
    moved = [
        Cell([word._replace(left=FAR * place, right=FAR * place + 1) for word in cell.words])
        for place, cell in enumerate(amounts, 1)
    ]
    return line._replace(cells=[Cell(words), *moved])


def _last_amount(cell: Cell) -> Amount | None:
    """Among other words, a number needs cents, and a letter or a dash before it is not its own."""
    if found := figure(cell.text):
        return Amount(cell, found)
    for length in (1, 2):
        end = Cell(cell.words[-length:])
        if CENTS.search(end.words[0].text) and (found := figure(end.text)):
            return Amount(end, found)
    return None


def _with_marks(cells: Sequence[Cell]) -> list[Cell]:
    """A sign may stand apart from its amount. A dash that is far off fills an empty column."""
    joined: list[Cell] = []
    for cell in cells:
        if joined and (cell.text in MARKS or joined[-1].text in {"+", "-", "−", "$", "-$"}):
            both = Cell([*joined[-1].words, *cell.words])
            gap = (cell.left - joined[-1].right) / cell.words[0].height
            if gap < (5 if cell.text.isalpha() else 1.5) and figure(both.text):
                joined[-1] = both
                continue
        joined.append(cell)
    return joined
