"""Parting a line by the columns of the table that it is in."""

from dataclasses import dataclass

from conversations.features.ledger.reading.amounts import Figure
from conversations.features.ledger.reading.pdf import wording
from conversations.features.ledger.reading.pdf.fields import take_amounts, take_date
from conversations.features.ledger.reading.pdf.header import MONEY, Column, column_of
from conversations.features.ledger.reading.pdf.lines import Cell, text_of
from conversations.finance.spelling import fold

SLACK = 3
"""How far apart, in points, two edges may be and still be in line."""


@dataclass
class Table:
    number: int
    columns: list[Column]
    has_cents: bool
    """If so, a whole number is no amount."""
    indent: float | None = None
    """Where its descriptions begin, once one has been seen."""

    def take_date(self, cells: list[Cell]) -> tuple[str, list[Cell]]:
        """The first of a line's dates, which a cheque's number may stand before."""
        for place, cell in enumerate(cells[:3]):
            role = self._role(cell)
            is_at_margin = not place and (self.indent is None or not self.is_indented(cells))
            if role == "date" or (is_at_margin and role not in MONEY):
                day, rest = take_date(cells[place:])
                if day:
                    return day, [*cells[:place], *take_date(rest)[1]]
        return "", cells

    def take_figures(self, cells: list[Cell]) -> tuple[dict[str, Figure], list[Cell]]:
        """Those in the columns for money, and the words that describe them."""
        amounts, rest = take_amounts(cells)
        figures = {}
        for amount in amounts:
            role = self._role(amount.cell)
            if role == "balance" or (role in MONEY and amount.has_cents == self.has_cents):
                figures[role] = amount.figure
            else:
                rest.append(amount.cell)
        words = (cell for cell in rest if not self._is_aside(cell))
        return figures, sorted(words, key=lambda cell: cell.left)

    def description(self, cells: list[Cell]) -> str:
        """Empty if the line has words to the left of the descriptions."""
        indent = self.columns[0].cell.right if self.indent is None else self.indent - SLACK
        if any(cell.left < indent and any(map(str.isalpha, cell.text)) for cell in cells):
            return ""
        money = min(column.cell.left for column in self.columns if column.role in MONEY)
        return text_of([cell for cell in cells if indent <= cell.left < money])

    def note_indent(self, cells: list[Cell]) -> None:
        if cells and (self.indent is None or cells[0].left < self.indent):
            self.indent = cells[0].left

    def is_indented(self, cells: list[Cell]) -> bool:
        return not cells or self.indent is None or cells[0].left > self.indent - SLACK

    def is_in_line(self, cells: list[Cell]) -> bool:
        return self.indent is not None and abs(cells[0].left - self.indent) < SLACK

    def is_total(self, cells: list[Cell]) -> bool:
        """A shop's name can begin with Total too."""
        text = fold(text_of(cells))
        if not (total := wording.TOTAL.search(text)):
            return False
        rest = text[total.end() :].strip(" :")
        return not self.is_in_line(cells) or not rest or bool(wording.TOTALLED.search(rest))

    def _is_aside(self, cell: Cell) -> bool:
        """A second date, or what fills an empty column."""
        role = self._role(cell)
        if role == "date":
            day, rest = take_date([cell])
            return bool(day) and not rest
        return role in MONEY and len(cell.text) < 4

    def _role(self, cell: Cell) -> str:
        column = column_of(cell, self.columns)
        return column.role if column else ""
