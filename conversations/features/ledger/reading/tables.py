"""Statements in CSV, TSV, XLSX and XLS."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from conversations.errors import Refused
from conversations.features.ledger.reading.balances import combined
from conversations.features.ledger.reading.columns import find_columns
from conversations.features.ledger.reading.entries import Entries, collect, skipped
from conversations.features.ledger.reading.sheets import NO_STATEMENT, is_header, sheets
from conversations.features.ledger.reading.statement import Answers, Reading, Row, Skipped
from conversations.features.ledger.reading.table import tables_in
from conversations.features.ledger.reading.table_reader import TableReader
from conversations.files.errors import Unreadable, WrongKind

MAX_TABLES = 100
TOO_MANY_TABLES = f"The file has over {MAX_TABLES} tables. Split it, and add each part."
NO_ROWS = "The statement has no transactions. Download a period that has some, and add that."
NO_DATES = (
    "No column has dates with a day, a month and a year. Save them like 2025-01-31, and add the "
    "file again."
)


def read(data: bytes, answers_for: Callable[[str], Answers]) -> Reading:
    """The largest table is asked about, and what it settles holds for the others."""
    found = _entries(data, answers_for)
    main = max(found, key=lambda e: (is_header(e.table.header), len(e.numbers) - len(e.odd)))
    if "date" not in main.cells:
        raise Unreadable(NO_DATES)
    layout = main.table.layout
    dates = {day for e in found if e.table.layout == layout for day in e.cells.get("date", ())}
    reader = TableReader(main, answers_for(layout), dates if len(found) > 1 else ())
    first = reader.read()
    if not first.rows:
        raise Unreadable(_why_no_rows(first.skipped))
    if len(found) == 1:
        return first
    taken = _counted(first.rows)
    parts = [first if e is main else _further(e, reader, dates, taken) for e in found]
    return replace(
        first,
        rows=[row for part in parts for row in part.rows],
        skipped=[line for part in parts for line in part.skipped],
        reconciliation=combined(part.reconciliation for part in parts),
    )


def _entries(data: bytes, answers_for: Callable[[str], Answers]) -> list[Entries]:
    found, has_header = [], False
    for sheet in sheets(data):
        for table in tables_in(sheet):
            has_header = True
            if table.sample:
                columns = find_columns(table, answers_for(table.layout).columns)
                found.append(collect(table, columns))
            if len(found) > MAX_TABLES:
                raise Unreadable(TOO_MANY_TABLES)
    if not found:
        raise Unreadable(NO_ROWS) if has_header else WrongKind(NO_STATEMENT)
    return found


def _further(entries: Entries, main: TableReader, dates: set[str], taken: Counter) -> Reading:
    table = entries.table
    is_alike = table.layout == main.table.layout
    reason = "was not read. Save it as a file of its own, and add that."
    if is_alike or is_header(table.header):
        answers = main.settled if is_alike else replace(main.settled, sign=None)
        try:
            reading = TableReader(entries, answers, dates).read()
        except Refused:
            pass
        else:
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
