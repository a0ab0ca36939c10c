from datetime import date
from decimal import Decimal

import pytest

from conversations.features.ledger.reading.amounts import read_amounts
from conversations.features.ledger.reading.dates import read_dates
from conversations.files.errors import Unreadable


@pytest.mark.parametrize(
    "cell",
    [
        "-1234.5",
        "-1,234.50",
        "-1.234,50",
        "−1\u00a0234,50 zł",
        "(1'234.50)",
        "1234.50-",
        "$-1,234.50",
        "- R$ 1.234,50",
        "Rs.1,234.50 Dr",
        "-0001234.5000",
        "-1234.4999999999998",
        "\u200e-１２３４.５",
    ],
)
def test_ways_to_write_an_amount(cell):
    assert read_amounts([cell]) == [Decimal("-1234.5")]


@pytest.mark.parametrize("cell", ["", "NaN", "1.2.3", "12,34,5", "1-2", "5%", "about 5", "9" * 20])
def test_what_is_no_amount(cell):
    assert read_amounts([cell]) == [None]


@pytest.mark.parametrize(
    ("cells", "currency", "first"),
    [
        (["1.500", "2,50"], "", "1500"),
        (["1.500", "2.50"], "", "1.5"),
        (["1.500", "900"], "USD", "1500"),
        (["1,500"], "USD", "1500"),
        (["1.500"], "KWD", "1.5"),
    ],
)
def test_the_column_settles_the_decimal_mark(cells, currency, first):
    assert read_amounts(cells, currency)[0] == Decimal(first)


def test_a_mark_that_nothing_settles_is_not_guessed():
    assert read_amounts(["1.500", "2,50", "2.50"])[0] is None
    with pytest.raises(Unreadable, match=r"1\.500 can mean 1500 or 1\.5"):
        read_amounts(["1.500"], "USD")


@pytest.mark.parametrize(
    "cell",
    [
        "2025-03-14T23:30:00-05:00",
        "14/3/2025 9:05 PM",
        "03/14/2025",
        "2025. 03. 14.",
        "20250314",
        "14032025",
        "14MAR25",
        "Fri, March 14th, 2025",
        "14 de marzo de 2025",
        "14. März 2025",
        "14 марта 2025 г.",
        "2025년 3월 14일",
    ],
)
def test_ways_to_write_a_date(cell):
    assert read_dates([cell]) == [date(2025, 3, 14)]


def test_the_column_settles_the_order_and_else_the_answer():
    assert read_dates(["01/02/2025", "03/04/2025"]) is None
    assert read_dates(["01/02/2025"], "MDY") == [date(2025, 1, 2)]
    assert read_dates(["01/02/2025", "13/02/2025"], "MDY")[0] == date(2025, 2, 1)
    assert read_dates(["02/02/2025", "x"]) == [date(2025, 2, 2), None]


def test_a_short_year_is_the_part_that_changes_least():
    assert read_dates(["14/03/25", "15/03/25"])[0] == date(2025, 3, 14)
    assert read_dates(["25/03/14", "25/03/15"])[0] == date(2025, 3, 14)
    assert read_dates(["25/03/14"]) is None


def test_a_column_with_dates_in_both_orders_settles_neither():
    assert read_dates(["13/02/2025", "02/14/2025", "02/15/2025", "01/02/2025"]) is None
