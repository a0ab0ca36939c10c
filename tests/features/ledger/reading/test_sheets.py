from datetime import date, datetime
from decimal import Decimal
from io import BytesIO

import openpyxl
import pytest

from conversations.features.ledger.reading import formats
from conversations.features.ledger.reading.statement import Answers
from conversations.features.ledger.reading.tables import sheets
from conversations.files.errors import Unreadable, WrongKind

HEADER = ["Date", "Details", "Amount"]
MARCH = [[date(2025, 3, 2), "Bean Bar", -4.5], [date(2025, 3, 4), "Acme", 2500]]
APRIL = [[datetime.fromisoformat("2025-04-01T23:30"), "Books", -(0.1 + 0.2)]]
TEXT = "Date,Details,Amount\n2025-03-02,Café,-4.50\n"


def read(data):
    return formats.read(data, Answers(currency="EUR"), {})


def workbook(*pages):
    book, file = openpyxl.Workbook(), BytesIO()
    for rows in pages:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def test_each_sheet_of_transactions_is_read():
    reading = read(workbook([["Notes"]], [["March"], [], HEADER, *MARCH], [HEADER, *APRIL]))
    assert [row[:2] for row in reading.rows] == [
        (date(2025, 3, 2), Decimal("-4.5")),
        (date(2025, 3, 4), 2500),
        (date(2025, 4, 1), Decimal("-0.3")),
    ]
    assert reading.skipped == []


def test_a_sheet_that_repeats_rows_adds_none():
    reading = read(workbook([HEADER, *MARCH, *APRIL], [HEADER, *MARCH]))
    assert len(reading.rows) == 3
    assert "repeats rows" in reading.skipped[0].reason


def test_a_number_with_three_decimals_is_not_thousands():
    data = workbook([["Date", "Details", "Amount (KWD)"], [date(2025, 3, 2), "A", -1.125]])
    assert read(data).rows[0].amount == Decimal("-1.125")


def test_a_skipped_row_has_its_number_in_the_sheet():
    reading = read(workbook([[], [], HEADER, MARCH[0], [date(2025, 3, 3), "X", "n/a"], MARCH[1]]))
    assert [line.line for line in reading.skipped] == [5]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("delimiter", sheets.DELIMITERS)
def test_text_is_read_however_it_was_saved(encoding, delimiter):
    text = TEXT.replace(",", delimiter).replace("\n", "\r\n")
    assert read(text.encode(encoding)).rows[0][1:4] == (Decimal("-4.5"), "EUR", "Café")


@pytest.mark.parametrize(
    "data",
    [
        b"Travel policy\nMeals are paid up to 50 EUR a day.\nIn force from 2025-03-01.",
        b"# Rates\n\n| Date | Item | Amount |\n|---|---|---|\n| 2025-03-01 | Meals | 50.00 |",
        b"Notes\nSee below.\n2025-03-01, 50, agreed\nThat is all.\nGoodbye.",
        b"Please give the date, the amount, and a receipt.\nWe pay within a week.",
        b"name,age\nalpha,3\nbeta,4",
        bytes(range(256)) * 4,
        workbook([["Name", "Age"], ["alpha", 3]]),
    ],
    ids=["prose", "markdown", "one row", "like a header", "no dates", "binary", "workbook"],
)
def test_what_is_no_statement_is_left_to_other_readers(data):
    with pytest.raises(WrongKind):
        read(data)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (" \n", "empty"),
        ("Date,Details,Amount\n", "no transactions"),
        ("Date,Details,Amount\nMar 2,A,-1.00", "a day, a month and a year"),
        (f'{TEXT}2025-03-03,"B,-1.00\n2025-03-04,C",-2.00', "Line 3 opens a quotation mark"),
        (f"{TEXT}2025-03-03,{'x' * 10_001},-1", "Line 3 has a cell of over 10,000"),
        (f"{TEXT}2025-03-03,{'x' * 200_000},-1", "Line 3 has a cell of over 10,000"),
        (TEXT + "1," * 201, "over 200 columns"),
    ],
    ids=["empty", "header", "no year", "quote", "long cell", "huge cell", "wide"],
)
def test_a_refusal_names_the_cause(text, words):
    with pytest.raises(Unreadable, match=words) as raised:
        read(text.encode())
    assert not isinstance(raised.value, WrongKind)


@pytest.mark.parametrize(
    "data", [(TEXT * 2).encode(), workbook([HEADER, *MARCH, *APRIL])], ids=["text", "workbook"]
)
def test_rows_are_limited(data, monkeypatch):
    monkeypatch.setattr(sheets, "MAX_ROWS", 3)
    with pytest.raises(Unreadable, match="Split it"):
        read(data)


def test_a_workbook_that_is_cut_short_is_refused():
    with pytest.raises(Unreadable, match="damaged"):
        read(workbook([HEADER, *MARCH])[:-200])
