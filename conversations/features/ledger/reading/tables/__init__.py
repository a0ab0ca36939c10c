"""Statements in CSV, TSV, XLSX and XLS."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from conversations.errors import Refused
from conversations.features.ledger.reading.balances import combined
from conversations.features.ledger.reading.statement import Answers, Reading, Row, Skipped
from conversations.features.ledger.reading.tables.columns import find_columns
from conversations.features.ledger.reading.tables.entries import Entries, collect, skipped
from conversations.features.ledger.reading.tables.reader import read_table
from conversations.features.ledger.reading.tables.sheets import NO_STATEMENT, is_header, sheets_in
from conversations.features.ledger.reading.tables.table import tables_in
from conversations.files.errors import Unreadable, WrongKind

MAX_TABLES = 100
# A sentence about dates and amounts can pass for a header.
END_OF_SENTENCE = (".", ":", "?", "!")
TOO_MANY_TABLES = f"The file has over {MAX_TABLES} tables. Split it, and add each part."
NO_ROWS = "The statement has no transactions. Download a period that has some, and add that."
NO_DATES = (
    "No column has dates with a day, a month and a year. Save them like 2025-01-31, and add the "
    "file again."
)


def read(data: bytes, answers_for: Callable[[str], Answers]) -> Reading:
    """The largest table is asked about, and what it settles holds for the others."""
    found = _entries(data, answers_for)
    main = max(found, key=lambda e: (is_header(e.table.header), len(e) - len(e.odd)))
    if "date" not in main.cells:
        raise Unreadable(NO_DATES)
    layout = main.table.layout
    dates = {day for e in found if e.table.layout == layout for day in e.cells.get("date", ())}
    first, settled = read_table(main, answers_for(layout), dates if len(found) > 1 else ())
    if not first.rows:
        raise Unreadable(_why_no_rows(first.skipped))
    if len(found) == 1:
        return first
    taken = _counted(first.rows)
    parts = [first if e is main else _further(e, layout, settled, dates, taken) for e in found]
    return replace(
        first,
        rows=[row for part in parts for row in part.rows],
        skipped=[line for part in parts for line in part.skipped],
        reconciliation=combined(part.reconciliation for part in parts),
    )


def _entries(data: bytes, answers_for: Callable[[str], Answers]) -> list[Entries]:
    found, count, is_empty = [], 0, False
    for sheet in sheets_in(data):
        for table in tables_in(sheet):
            if (count := count + 1) > MAX_TABLES:
                raise Unreadable(TOO_MANY_TABLES)
            if not table.sample:
                is_empty |= not "".join(table.header).endswith(END_OF_SENTENCE)
                continue
            columns = find_columns(table, answers_for(table.layout).columns)
            if any(profile.holds_figures or profile.holds_dates for profile in columns.profiles):
                found.append(collect(table, columns))
    if not found:
        raise Unreadable(NO_ROWS) if is_empty else WrongKind(NO_STATEMENT)
    return found


def _further(
    entries: Entries, layout: str, settled: Answers, dates: set[str], taken: Counter
) -> Reading:
    table = entries.table
    is_alike = table.layout == layout
    reason = "was not read. Save it as a file of its own, and add that."
    if "date" in entries.cells and (is_alike or is_header(table.header)):
        answers = settled if is_alike else replace(settled, sign=None)
        with suppress(Refused):
            reading, _ = read_table(entries, answers, dates)
            if not reading.rows or _counted(reading.rows) - taken:
                return reading
            reason = "repeats rows of another."
    line = skipped(table.first_lines[0], f"The table that starts here {reason}")
    return Reading([], table.layout, [line])


def _counted(rows: list[Row]) -> Counter:
    return Counter((row.date, row.amount, row.currency, row.account) for row in rows)


def _why_no_rows(lines: list[Skipped]) -> str:
    if not lines:
        return NO_ROWS
    return f"No row could be read. Line {lines[0].line}: {lines[0].reason} Mend it, and try again."
