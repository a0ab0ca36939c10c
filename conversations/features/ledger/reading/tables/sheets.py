"""A file's lines of cells as text, whether it is a workbook or delimited."""

import csv
import datetime
import re
from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO, TextIOWrapper
from itertools import count, islice
from typing import NamedTuple

from conversations.features.ledger.reading.amounts import figure
from conversations.features.ledger.reading.dates import is_date
from conversations.features.ledger.reading.tables import markup
from conversations.features.ledger.reading.tables.labels import meanings
from conversations.files import opening
from conversations.files.errors import Unreadable, WrongKind

MAX_ROWS = 250_000
MAX_COLUMNS = 200
MAX_CELL_CHARACTERS = 10_000
TOO_LONG = f"The file has over {MAX_ROWS:,} rows. Split it, and add each part."
TOO_WIDE = f"The file has over {MAX_COLUMNS} columns. Delete the spare ones, and add it again."
CELL_TOO_LONG = (
    f"Line {{}} has a cell of over {MAX_CELL_CHARACTERS:,} characters. Shorten it, or close its "
    "quotation marks, and add the file again."
)
OPEN_QUOTE = (
    "Line {} opens a quotation mark and does not close it. Mend it, and add the file again."
)
NO_STATEMENT = "The file has no table of dates and amounts. Add a statement from your bank."

DELIMITERS = "\t;,|"
SNIFFED_LINES = 120
CHUNK = 100_000
MARKDOWN_RULE = re.compile(r"^[ |:]*-{3,}[ :]*\|", re.MULTILINE)
# Spreadsheets and banks put these around a cell to keep it text.
GUARDED = re.compile(r"""="(.*)"|'(.*)'|'([-+\d].*)""")
TWO_DIGITS = re.compile(r"\d\d")


class Line(NamedTuple):
    number: int
    cells: list[str]


def sheets_in(data: bytes) -> Iterator[Iterator[Line]]:
    """Without blank lines. Finish with each sheet before taking the next."""
    is_workbook = opening.is_zip(data) or opening.is_old_office(data)
    total = 0

    def checked(lines: Iterable[Line]) -> Iterator[Line]:
        nonlocal total
        for line in lines:
            if not any(line.cells):
                continue
            if (total := total + 1) > MAX_ROWS:
                raise Unreadable(TOO_LONG)
            if any(line.cells[MAX_COLUMNS:]):
                raise Unreadable(TOO_WIDE)
            if max(map(len, line.cells)) > MAX_CELL_CHARACTERS:
                raise Unreadable(CELL_TOO_LONG.format(line.number))
            del line.cells[MAX_COLUMNS:]
            yield line

    return map(checked, _workbook(data) if is_workbook else [_text(opening.text(data))])


def is_entry(cells: Sequence[str]) -> bool:
    """Whether it has a date and, in another cell, a figure."""
    dated = next((place for place, cell in enumerate(cells) if cell and is_date(cell)), None)
    return dated is not None and any(figure(c) for n, c in enumerate(cells) if n != dated)


def is_header(cells: Sequence[str]) -> bool:
    """Whether it names a date and an amount, in words that are known."""
    if TWO_DIGITS.search("".join(cells)) or sum(map(bool, cells)) < 2:
        return False
    named = [meanings(cell) for cell in cells if cell]
    has_money = any(
        found & {"amount", "debit", "credit"} and not found & {"date", "other figure"}
        for found in named
    )
    return has_money and any("date" in found for found in named)


def _workbook(data: bytes) -> Iterator[Iterator[Line]]:
    import python_calamine as calamine

    opening.check_office(data)
    try:
        workbook = calamine.CalamineWorkbook.from_filelike(BytesIO(data))
    except calamine.PasswordError:
        raise Unreadable(opening.ENCRYPTED) from None
    except calamine.CalamineError:
        raise WrongKind(NO_STATEMENT) from None
    for about in workbook.sheets_metadata:
        if about.visible != calamine.SheetVisibleEnum.Visible:
            continue
        try:
            sheet = workbook.get_sheet_by_name(about.name)
        except calamine.CalamineError:
            raise Unreadable(opening.DAMAGED) from None
        if sheet.height > MAX_ROWS:
            raise Unreadable(TOO_LONG)
        if sheet.height:
            rows = enumerate(sheet.iter_rows(), 1)
            yield (Line(number, list(map(_written, row))) for number, row in rows)


def _written(value: object) -> str:
    if isinstance(value, float):
        text = f"{value:.6f}".rstrip("0").rstrip(".")
        # With three decimals, it would look like thousands.
        return f"{text}0" if text[-4:-3] == "." else text
    if isinstance(value, datetime.datetime):
        return value.date().isoformat()
    return _bare(str(value))


def _bare(cell: str) -> str:
    cell = cell.strip()
    guarded = cell.startswith(("'", "=")) and GUARDED.fullmatch(cell)
    return "".join(guarded.groups("")).strip() if guarded else cell


def _text(text: str) -> Iterator[Line]:
    return map(Line, count(1), _page(text)) if markup.is_markup(text) else _delimited(text)


def _page(text: str) -> Iterator[list[str]]:
    rows = markup.Rows()
    for start in range(0, len(text), CHUNK):
        rows.feed(text[start : start + CHUNK])
        yield from rows.take(is_end=start + CHUNK >= len(text))


def _delimited(text: str) -> Iterator[Line]:
    head = text[:CHUNK]
    delimiters = DELIMITERS.replace("|", "") if MARKDOWN_RULE.search(head) else DELIMITERS
    fits = {delimiter: _fit(head, delimiter) for delimiter in delimiters}
    delimiter = max(fits, key=fits.__getitem__)
    if not fits[delimiter]:
        raise WrongKind(NO_STATEMENT)
    return _lines(text.lstrip("\ufeff").encode(), delimiter)


def _fit(head: str, delimiter: str) -> int:
    lines = islice(head.splitlines(), SNIFFED_LINES)
    rows = [next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)) for line in lines]
    cleaned = [[_bare(cell) for cell in row[:MAX_COLUMNS]] for row in rows]
    return sum(is_entry(cells) or is_header(cells) for cells in cleaned)


def _lines(data: bytes, delimiter: str) -> Iterator[Line]:
    stream = TextIOWrapper(BytesIO(data), encoding="utf-8", newline="")
    reader = csv.reader(stream, delimiter=delimiter, skipinitialspace=True)
    number = 1
    try:
        for cells in reader:
            if reader.line_num > number and _holds_entries(cells, delimiter):
                raise Unreadable(OPEN_QUOTE.format(number))
            yield Line(number, list(map(_bare, cells)))
            number = reader.line_num + 1
    except csv.Error:
        raise Unreadable(CELL_TOO_LONG.format(number)) from None


def _holds_entries(cells: list[str], delimiter: str) -> bool:
    """A stray quotation mark makes one cell of the lines up to the next."""
    for cell in cells:
        for line in cell.splitlines()[1:]:
            parts = line.split(delimiter)
            if any(map(is_date, parts[:3])) and (len(parts) > 2 or is_date(parts[0])):
                return len(parts) > 1
    return False
