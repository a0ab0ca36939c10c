from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from conversations.finance.currencies import currency_of
from conversations.finance.money import Money, parse_amount, split
from conversations.finance.spelling import Unclear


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
        ("Rs.500", "", "500.00 INR"),
        ("Rs 500/-", "", "500.00 INR"),
        ("5 lakh", "INR", "500,000.00 INR"),
        ("A$5", "", "5.00 AUD"),
        ("$.50", "", "0.50 USD"),
        ("45 bucks", "", "45.00 USD"),
        ("1.2 million", "USD", "1,200,000.00 USD"),
        ("twenty-five dollars and ten cents", "", "25.10 USD"),
        ("$500 a month", "", "500.00 USD"),
        ("12,- €", "", "12.00 EUR"),
        ("1,5 Mio", "EUR", "1,500,000.00 EUR"),
        ("250.000 €", "", "250,000.00 EUR"),
        ("1.200 €", "", "1,200.00 EUR"),
        ("Fr. 45.80", "", "45.80 CHF"),
        ("45.80 Fr.", "", "45.80 CHF"),
        ("CHF 20.–", "", "20.00 CHF"),
        ("50 reais", "", "50.00 BRL"),
        ("1万2000円", "", "12,000 JPY"),
        ("128块5", "", "128.50 CNY"),
        ("三百元", "", "300.00 CNY"),
    ],
)
def test_money_is_read_as_written(text, known, money):
    assert str(parse_money(text, known)) == money


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("¥128", "CNY or JPY"),
        ("12k", "currency is missing"),
        *[(text, "two ways") for text in ["€1.234", "1,859 €", "$1.500", "1,250 KWD"]],
        ("$1.2 mil", "thousands or in millions"),
        *[(text, "not an amount") for text in ["$60k a year", "5%", "9O", "Bs.500"]],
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
