"""Walking down the pages, and gathering the lines of each transaction."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from conversations.features.ledger.reading.amounts import Figure
from conversations.features.ledger.reading.parts import NO_AMOUNT, NO_DATE, PENDING
from conversations.features.ledger.reading.pdf import header, stated, wording
from conversations.features.ledger.reading.pdf.fields import has_money, take_amounts, take_date
from conversations.features.ledger.reading.pdf.header import MONEY, Column, column_of
from conversations.features.ledger.reading.pdf.lines import Cell, Line, text_of
from conversations.features.ledger.reading.statement import Skipped
from conversations.finance.spelling import fold

NEAR = 2.6
"""The furthest that a line is from the one that it continues, in heights of its text."""
SLACK = 3
"""How far apart, in points, two edges may be and still be in line."""


@dataclass
class Entry:
    line: Line
    day: str
    texts: list[str]
    table: int
    section: str
    figures: dict[str, Figure] = field(default_factory=dict)
    """By their columns' roles."""


@dataclass
class Account:
    """The entries between an opening balance and the next."""

    entries: list[Entry] = field(default_factory=list)
    opening: Figure | None = None
    closing: Figure | None = None
    carried: Figure | None = None
    """A balance after the last entry, which is not called the closing one."""


class Walk:
    def __init__(self, lines: Sequence[Line]) -> None:
        self.accounts = [Account()]
        self.skipped: list[Skipped] = []
        self.names: list[str] = []
        """Of the columns. There are none if no header was understood."""
        self.taken: set[int] = set()
        """The numbers of the lines that are part of an entry."""
        self._lines = lines
        self._has_cents = any(map(has_money, lines))
        self._columns: list[Column] = []
        self._table = 0
        self._title, self._title_line, self._section = "", 0, ""
        self._indent: float | None = None
        """Where the table's descriptions begin."""
        self._last: Entry | None = None
        self._unfinished: Entry | None = None
        self._loose: list[tuple[Line, str]] = []
        """Lines of description that belong to the last entry or to the next."""
        self._previous: Line | None = None
        self._amounts_come_last = False
        self._ties: list[tuple[Entry, list[str], Entry]] = []
        """Loose lines that are as near to the entry above as to the one below."""
        self._walk()

    def _walk(self) -> None:
        headers = {n: h for n in range(len(self._lines)) if (h := header.header_at(self._lines, n))}
        if not headers:
            self._columns = header.guessed(self._lines)
        names = {place + 1 for place, (_, below) in headers.items() if below}
        for place, line in enumerate(self._lines):
            if place in names:
                self._previous = line
            elif place in headers:
                self._start_table(line, headers[place][0])
            elif balances := stated.balances_at(self._lines, place):
                for balance in balances:
                    self._note(balance)
                self._previous = line
            else:
                for panel in header.panels(line, self._columns):
                    if self._columns and self._read(panel):
                        self.taken.add(line.number)
                    else:
                        self._note_title(panel)
        self._share_out(None)
        for above, texts, below in self._ties:
            if self._amounts_come_last:
                below.texts[:0] = texts
            else:
                above.texts += texts

    def _start_table(self, line: Line, columns: list[Column]) -> None:
        self._columns, self._previous, self._indent = columns, line, None
        self._table += 1
        self.names += [column.name for column in columns if column.name not in self.names]

    def _note(self, balance: stated.Balance) -> None:
        account, figure = self.accounts[-1], balance.figure
        if balance.kind == "closing":
            account.closing = account.closing or figure
        elif not account.entries:
            account.opening = account.opening or figure
        elif balance.kind == "carried":
            account.carried = figure
        elif not account.opening:
            account.opening = figure
        elif figure.size != account.opening.size:
            self.accounts.append(Account(opening=figure))

    def _note_title(self, line: Line) -> None:
        title = fold(line.cells[0].text)
        if wording.TOTAL.search(title):
            self._title = self._section = ""
        elif len(line.cells[0].words) <= stated.LONGEST_TITLE and any(
            words.search(title) for words in SECTIONS
        ):
            self._title, self._title_line = title, line.number

    def _read(self, line: Line) -> bool:
        """Whether the line is part of an entry."""
        day, cells = self._date(line)
        figures, cells = self._figures(cells)
        is_near = bool(self._previous and line.below(self._previous) < NEAR)
        moves = figures.keys() - {"balance"}
        if day and (moves or (not figures and (is_near or not cells))):
            self._begin(line, day, cells, figures)
        elif moves and not self._is_total(cells):
            if not self._finish(line, cells, figures):
                return False
        elif figures and self._last and not self._is_total(cells) and is_near and not day:
            self._last.figures.setdefault("balance", figures["balance"])
        elif not figures and (text := self._description(cells)) and self._may_go_on(line, is_near):
            self._loose.append((line, text))
        else:
            return False
        self._previous = line
        return True

    def _may_go_on(self, line: Line, is_near: bool) -> bool:
        is_new_page = self._previous is not None and self._previous.page < line.page
        return is_near or (is_new_page and self._unfinished is not None)

    def _date(self, line: Line) -> tuple[str, list[Cell]]:
        """The first of a line's dates, which a cheque's number may stand before."""
        cells = line.cells
        for place, cell in enumerate(cells[:3]):
            column = column_of(cell, self._columns)
            role = column.role if column else ""
            is_in_description = self._indent is not None and cell.left > self._indent - SLACK
            if role == "date" or (not place and role not in MONEY and not is_in_description):
                day, rest = take_date(cells[place:])
                if day:
                    return day, [*cells[:place], *take_date(rest)[1]]
        return "", cells

    def _figures(self, cells: list[Cell]) -> tuple[dict[str, Figure], list[Cell]]:
        """Those in the columns for money, and the rest of the line."""
        amounts, rest = take_amounts(cells)
        figures: dict[str, Figure] = {}
        for amount in amounts:
            column = column_of(amount.cell, self._columns)
            role = column.role if column else ""
            if role == "balance" or (role in MONEY and amount.has_cents == self._has_cents):
                figures[role] = amount.figure
            else:
                rest.append(amount.cell)
        kept = []
        for cell in sorted(rest, key=lambda cell: cell.left):
            column = column_of(cell, self._columns)
            is_aside = column and column.role in ("date", *MONEY) and cell.left > self._margin()
            if not (is_aside and (len(cell.text) < 4 or take_date([cell])[0])):
                kept.append(cell)
        return figures, kept

    def _margin(self) -> float:
        return self._columns[0].cell.right if self._columns[0].name else self._columns[0].cell.left

    def _begin(self, line: Line, day: str, cells: list[Cell], figures: dict[str, Figure]) -> None:
        if self._title:
            # A title counts only if its entries follow it.
            is_near = line.number - self._title_line <= 5
            self._section, self._title = self._title if is_near else self._section, ""
        if (cells and figures) or (cells and self._indent is None):
            self._indent = min(cells[0].left, self._indent or cells[0].left)
        entry = Entry(line, day, [text_of(cells)], self._table, self._section, figures)
        self._share_out(entry if figures else None)
        if figures:
            self._add(entry)
        else:
            self._unfinished = entry

    def _finish(self, line: Line, cells: list[Cell], figures: dict[str, Figure]) -> bool:
        """An amount without a date ends a dated line above, or is of the same day as the last."""
        is_in_line = not cells or self._indent is None or cells[0].left > self._indent - SLACK
        if (entry := self._unfinished) and is_in_line:
            self._amounts_come_last |= any(entry.texts)
            entry.texts += [*(text for _, text in self._loose), text_of(cells)]
            entry.line, entry.figures, self._loose, self._unfinished = line, figures, [], None
            if cells and self._indent is None:
                self._indent = cells[0].left
        elif self._last and is_in_line and self._follows_on(line) and (cells or self._loose):
            entry = Entry(
                line, self._last.day, [text_of(cells)], self._table, self._section, figures
            )
            self._share_out(entry)
        else:
            if self._last and self._follows_on(line):
                self.skipped.append(Skipped(line.number, line.text, NO_DATE))
            return False
        self._add(entry)
        return True

    def _follows_on(self, line: Line) -> bool:
        if not self._previous:
            return False
        if self._previous.page < line.page:
            return line.page - self._previous.page == 1 and self._indent is not None
        return line.number - self._previous.number == 1 and line.below(self._previous) < 2 * NEAR

    def _add(self, entry: Entry) -> None:
        self._last = entry
        if wording.UNBOOKED.search(entry.section):
            self.skipped.append(Skipped(entry.line.number, entry.line.text, PENDING))
        elif not wording.DAILY_BALANCES.search(entry.section):
            self.accounts[-1].entries.append(entry)
            self.accounts[-1].carried = None

    def _is_total(self, cells: list[Cell]) -> bool:
        """A shop's name can begin with Total."""
        text = fold(text_of(cells))
        if not (total := wording.TOTAL.search(text)):
            return False
        is_in_line = self._indent is not None and abs(cells[0].left - self._indent) < SLACK
        rest = text[total.end() :]
        return not is_in_line or not rest.strip(" :") or bool(wording.TOTALLED.search(rest))

    def _description(self, cells: list[Cell]) -> str:
        """The line's text, if it has no words outside the descriptions' column."""
        indent = self._columns[0].cell.right if self._indent is None else self._indent - SLACK
        if any(cell.left < indent and any(map(str.isalpha, cell.text)) for cell in cells):
            return ""
        money = min(column.cell.left for column in self._columns if column.role in MONEY)
        return text_of([cell for cell in cells if indent <= cell.left < money])

    def _share_out(self, following: Entry | None) -> None:
        """The widest gap parts the loose lines of the last entry from those of the next."""
        loose, unfinished, self._loose, self._unfinished = self._loose, self._unfinished, [], None
        if unfinished:
            # A second date often stands under the first, beside more of the description.
            if self._last and unfinished.line.below(self._last.line) < NEAR:
                self._last.texts += unfinished.texts
            elif any(unfinished.texts) and self._last:
                self.skipped.append(
                    Skipped(unfinished.line.number, unfinished.line.text, NO_AMOUNT)
                )
        cut = len(loose)
        if following and loose:
            lines = [line for line, _ in loose]
            gaps = [lower.below(upper) for upper, lower in pairwise([*lines, following.line])]
            gaps.insert(0, lines[0].below(self._last.line) if self._last else float("inf"))
            widest, second = sorted(gaps, reverse=True)[:2]
            if widest > 1.1 * second:
                cut = gaps.index(widest)
            elif self._last:
                self._ties.append((self._last, [text for _, text in loose], following))
                return
            following.texts[:0] = [text for _, text in loose[cut:]]
        if self._last:
            self._last.texts += [text for _, text in loose[:cut]]


SECTIONS = (
    wording.MONEY_IN,
    wording.MONEY_OUT,
    wording.PAYMENTS,
    wording.UNBOOKED,
    wording.DAILY_BALANCES,
    wording.STATEMENT,
)
