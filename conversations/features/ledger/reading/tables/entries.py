"""A table's cells, kept by role, so that the columns that are not needed take no memory."""

import re
import sys
from dataclasses import dataclass, field
from itertools import chain

from conversations.features.ledger.reading.amounts import figure
from conversations.features.ledger.reading.statement import Skipped
from conversations.features.ledger.reading.tables import labels, words
from conversations.features.ledger.reading.tables.columns import Columns
from conversations.features.ledger.reading.tables.sheets import Line
from conversations.features.ledger.reading.tables.table import Table

AMOUNTS = ("amount", "debit", "credit")
MONEY = (*AMOUNTS, "balance", "fee")
SHOWN_CHARACTERS = 200
LONGEST_CONTINUED = 500
DIGIT = re.compile(r"\d")
TOO_MANY_CELLS = "It has more cells than the table has columns, so its amount is uncertain."


@dataclass
class Entries:
    """Each list has one item for each line."""

    table: Table
    columns: Columns
    cells: dict[str, list[str]]
    numbers: list[int] = field(default_factory=list)
    descriptions: list[str] = field(default_factory=list)
    labels: dict[int, str] = field(default_factory=dict)
    """By place, the cell that calls a line a balance or a total."""
    odd: dict[int, Line] = field(default_factory=dict)
    """By place, the lines that lack a date or an amount."""
    skipped: list[Skipped] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.numbers)

    @property
    def names_a_card(self) -> bool:
        above = [*self.table.header, *(cell for line in self.table.titles for cell in line.cells)]
        return bool(labels.pattern(words.CARDS).search(labels.plain(" ".join(above))))

    def skip(self, place: int, reason: str) -> Skipped:
        if place in self.odd:
            return skipped(self.odd[place], reason)
        roles = [role for role in AMOUNTS if role in self.cells]
        cells = [self.cells["date"][place], self.descriptions[place]]
        cells += [self.cells[role][place] for role in roles]
        return skipped(Line(self.numbers[place], cells), reason)


def skipped(line: Line, reason: str) -> Skipped:
    return Skipped(line.number, " | ".join(filter(None, line.cells))[:SHOWN_CHARACTERS], reason)


def collect(table: Table, columns: Columns) -> Entries:
    entries = Entries(table, columns, {role: [] for role in columns.roles})
    places = {role: profile.place for role, profile in columns.roles.items()}
    figures = [(entries.cells[role], n) for role, n in places.items() if role in MONEY]
    repeated = [(entries.cells[role], n) for role, n in places.items() if role not in MONEY]
    amounts = [places[role] for role in AMOUNTS if role in places]
    last_figure = max((place for _, place in figures), default=0)
    width, dated = table.width, places.get("date", 0)
    for line in chain(table.first_lines, table.later_lines):
        cells = line.cells
        if len(cells) < width:
            cells = cells + [""] * (width - len(cells))
        elif len(cells) > width and _is_shifted(cells, width, last_figure, columns):
            entries.skipped.append(skipped(line, TOO_MANY_CELLS))
            continue
        place = len(entries.numbers)
        texts = [cells[n] for n in columns.descriptions if cells[n]]
        texts = texts or [cells[n] for n in columns.notes if cells[n]][:1]
        if not DIGIT.search(cells[dated]) or not any(cells[n] for n in amounts):
            if _goes_on(cells, texts, entries):
                entries.descriptions[-1] = _joined([entries.descriptions[-1], *texts])
                continue
            entries.odd[place] = line
        for cell in cells if place in entries.odd else texts:
            if labels.summary(cell):
                entries.labels[place] = cell
        entries.numbers.append(line.number)
        entries.descriptions.append(_joined(texts))
        for column, n in figures:
            column.append(cells[n])
        for column, n in repeated:
            column.append(sys.intern(cells[n]))
    return entries


def _goes_on(cells: list[str], texts: list[str], entries: Entries) -> bool:
    """Whether the line is only more of the description above it."""
    is_only_text = not cells[0] and sum(map(bool, cells)) == len(texts)
    if not is_only_text or not entries or len(entries) - 1 in entries.odd:
        return False
    return len(entries.descriptions[-1]) < LONGEST_CONTINUED and not any(map(labels.summary, texts))


def _is_shifted(cells: list[str], width: int, last_figure: int, columns: Columns) -> bool:
    """An unquoted delimiter, as in 1,234.50, moves what follows it to the right."""
    if not any(cells[width:]):
        return False
    is_in_last_text = last_figure < width - 1 and columns.profiles[-1].holds_text
    return not is_in_last_text or bool(figure(cells[last_figure + 1]))


def _joined(texts: list[str]) -> str:
    whole = ""
    for text in texts:
        if text not in whole:
            whole = f"{whole} {text}"
    return " ".join(whole.split())
