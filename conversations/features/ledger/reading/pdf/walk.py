"""Walking down the pages, and gathering the lines of each transaction."""

from collections.abc import Sequence

from conversations.features.ledger.reading.amounts import Figure
from conversations.features.ledger.reading.parts import NO_AMOUNT, NO_DATE, PENDING
from conversations.features.ledger.reading.pdf import header, stated, wording
from conversations.features.ledger.reading.pdf.descriptions import LooseLines
from conversations.features.ledger.reading.pdf.entries import Account, Entry
from conversations.features.ledger.reading.pdf.fields import has_money, take_date
from conversations.features.ledger.reading.pdf.lines import Cell, Line, text_of
from conversations.features.ledger.reading.pdf.table import Table
from conversations.features.ledger.reading.statement import Skipped
from conversations.finance.spelling import fold

NEAR = 2.6
"""The furthest that a line is from the one that it continues, in heights of its text."""
TITLE_REACH = 5
"""In lines. A section's title counts only if its entries follow it."""


class Walk:
    def __init__(self, lines: Sequence[Line]) -> None:
        self.accounts = [Account()]
        self.skipped: list[Skipped] = []
        self.names: list[str] = []
        """Of the columns. There are none if no header was understood."""
        self.taken: set[int] = set()
        """The numbers of the lines that are part of an entry."""
        self._table = Table(0, [], any(map(has_money, lines)))
        self._title: Line | None = None
        self._section = self._day = ""
        self._last: Entry | None = None
        self._unfinished: Entry | None = None
        """It has a date, and no amount yet."""
        self._loose = LooseLines()
        self._previous: Line | None = None
        """The table's last line so far."""
        self._walk(lines)

    def _walk(self, lines: Sequence[Line]) -> None:
        headers = {n: found for n in range(len(lines)) if (found := header.header_at(lines, n))}
        self._table.columns = header.guessed(lines, min(headers, default=len(lines)))
        second_lines = {place + 1 for place, (_, below) in headers.items() if below}
        for place, line in enumerate(lines):
            if place in second_lines:
                self._previous = line
            elif place in headers:
                self._start_table(line, headers[place][0])
            elif balances := stated.balances_at(lines, place):
                self._note_balances(line, balances)
            else:
                for panel in header.panels(line, self._table.columns):
                    if self._table.columns and self._read(panel):
                        self.taken.add(line.number)
                        self._previous = line
                    else:
                        self._note_title(panel)
        self._drop_unfinished()
        self._loose.give_to(self._last)
        self._loose.settle()

    def _start_table(self, line: Line, columns: list[header.Column]) -> None:
        self._table = Table(self._table.number + 1, columns, self._table.has_cents)
        self._previous = line
        self.names += [column.name for column in columns if column.name not in self.names]

    def _note_balances(self, line: Line, balances: list[stated.Balance]) -> None:
        self._day = take_date(line.cells)[0] or self._day
        for kind, figure in balances:
            account = self.accounts[-1]
            self._previous = None if kind == "closing" else line
            if kind == "closing":
                account.closing = account.closing or figure
            elif kind == "carried" and account.entries:
                account.carried = figure
            elif not account.opening:
                account.opening = figure
            elif account.entries and figure.size != account.opening.size:
                self.accounts.append(Account(opening=figure))

    def _note_title(self, line: Line) -> None:
        title = fold(line.cells[0].text)
        if wording.TOTAL.search(title):
            self._title, self._section = None, ""
        elif len(title.split()) <= stated.LONGEST_TITLE and wording.SECTION.search(title):
            self._title = line

    def _read(self, line: Line) -> bool:
        """Whether the line is part of an entry."""
        day, cells = self._table.take_date(line.cells)
        figures, cells = self._table.take_figures(cells)
        gap = line.below(self._previous) if self._previous else float("inf")
        moves = figures.keys() - {"balance"}
        if day:
            if moves or (not figures and (gap < NEAR or not cells)):
                self._begin(line, day, cells, figures)
                return True
            if has_money(line) and gap < NEAR and self._last:
                self._skip(line, NO_AMOUNT)
        elif self._table.is_total(cells) and figures:
            return False
        elif moves:
            return self._finish(line, cells, figures)
        elif figures and self._last and gap < NEAR:
            self._last.figures.setdefault("balance", figures["balance"])
            return True
        elif not figures and (text := self._table.description(cells)):
            is_on_next_page = self._previous and self._previous.page == line.page - 1
            if gap < NEAR or (is_on_next_page and self._table.is_in_line(cells)):
                self._loose.add(text, gap)
                return True
        return False

    def _begin(self, line: Line, day: str, cells: list[Cell], figures: dict[str, Figure]) -> None:
        if self._title and line.number - self._title.number <= TITLE_REACH:
            self._section = fold(self._title.cells[0].text)
        self._title, self._day = None, day
        self._drop_unfinished()
        if figures or self._table.indent is None:
            self._table.note_indent(cells)
        entry = self._entry(line, cells, figures)
        if figures:
            self._add(entry)
        else:
            self._loose.give_to(self._last)
            self._unfinished = entry

    def _finish(self, line: Line, cells: list[Cell], figures: dict[str, Figure]) -> bool:
        """An amount without a date ends a dated line above, or is of the same day as the last."""
        is_indented = self._table.is_indented(cells)
        if (entry := self._unfinished) and is_indented:
            self._loose.amounts_come_last |= any(entry.texts)
            self._loose.give_to(entry)
            self._table.note_indent(cells)
            entry.texts.append(text_of(cells))
            entry.line, entry.figures, self._unfinished = line, figures, None
        elif not self._follows_on(line):
            return False
        elif self._day and is_indented and (cells or self._loose.texts):
            entry = self._entry(line, cells, figures)
        else:
            if self._last:
                self._skip(line, NO_DATE)
            return False
        self._add(entry)
        return True

    def _follows_on(self, line: Line) -> bool:
        if not self._previous:
            return False
        if self._previous.page < line.page:
            return line.page - self._previous.page == 1 and self._table.indent is not None
        return line.number - self._previous.number == 1 and line.below(self._previous) < 2 * NEAR

    def _entry(self, line: Line, cells: list[Cell], figures: dict[str, Figure]) -> Entry:
        return Entry(line, self._day, [text_of(cells)], figures, self._table.number, self._section)

    def _add(self, entry: Entry) -> None:
        self._loose.share(self._last, self._previous, entry)
        self._last = entry
        if wording.UNBOOKED.search(entry.section):
            self._skip(entry.line, PENDING)
        elif not wording.DAILY_BALANCES.search(entry.section):
            self.accounts[-1].entries.append(entry)
            self.accounts[-1].carried = None

    def _drop_unfinished(self) -> None:
        entry, self._unfinished = self._unfinished, None
        if not entry or not self._last:
            return
        # A second date often stands under the first, beside more of the description.
        if entry.line.below(self._last.line) < NEAR and not has_money(entry.line):
            self._last.texts += entry.texts
        elif any(entry.texts):
            self._skip(entry.line, NO_AMOUNT)

    def _skip(self, line: Line, reason: str) -> None:
        self.skipped.append(Skipped(line.number, line.text, reason))
