from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from conversations.finance.money import Money, Unclear, currency_of, parse_amount, split


def parse_money(text, known=""):
    amount, signs = split(text)
    return Money(amount, currency_of(signs, known))


@pytest.mark.parametrize(
    ("text", "known", "money"),
    [
        ("128 RMB", "", "128.00 CNY"),
        ("１２８元", "", "128.00 CNY"),
        ("€1.234,50", "", "1,234.50 EUR"),
        ("1\u202f234,50 eur", "USD", "1,234.50 EUR"),
        ("$1,234.50", "", "1,234.50 USD"),
        ("$1,234", "CAD", "1,234.00 CAD"),
        ("$5 AUD", "", "5.00 AUD"),
        ("¥128", "JPY", "128 JPY"),
        ("12k", "GBP", "12,000.00 GBP"),
        ("1.5万元", "", "15,000.00 CNY"),
        ("₹1,23,456", "", "123,456.00 INR"),
        ("5 MXN", "", "5.00 MXN"),
        ("-$5", "", "-5.00 USD"),
    ],
)
def test_money_is_read_as_written(text, known, money):
    assert str(parse_money(text, known)) == money


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("¥128", "CNY or JPY"),
        ("12k", "currency is missing"),
        ("€1.234", "two ways"),
        ("€5 USD", "not one currency"),
        ("$1,2,3", "separators"),
        ("$1500,000", "separators"),
        ("9" * 100, "too long"),
        *[(junk, "not an amount") for junk in ["", "NaN", "1e999", "5-10", "5 apples", "5\0"]],
    ],
)
def test_what_is_unclear_says_why(text, why):
    with pytest.raises(Unclear, match=why):
        parse_money(text)


@given(st.integers(0, 10**13), st.sampled_from([",.", ".,", " ,", "'."]))
def test_every_style_of_separator_gives_the_same_amount(cents, marks):
    amount = Decimal(cents) / 100
    assert parse_amount(f"{amount:,.2f}".translate(str.maketrans(",.", marks))) == amount
