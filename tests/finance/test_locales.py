"""What Babel writes in 30 locales reads back as the same value, or gets a question."""

import random
from datetime import date, timedelta
from decimal import Decimal

import pytest
from babel import Locale
from babel.dates import format_date
from babel.numbers import format_currency, format_decimal, format_percent, get_territory_currencies
from hypothesis import given
from hypothesis import strategies as st

from conversations.finance.currencies import DECIMALS, codes_for, find_currencies
from conversations.finance.dates import find_dates, parse_date
from conversations.finance.figures import Kind, find_figures, read_figure
from conversations.finance.spelling import Unclear, listed

LOCALES = listed(
    "en-US en-GB en-IN en-AU en-ZA de-DE de-AT de-CH fr-FR fr-CA fr-CH es-ES es-MX es-AR pt-BR "
    "pt-PT it-IT nl-NL ru-RU pl-PL cs-CZ sv-SE da-DK tr-TR id-ID hi-IN zh-CN zh-TW ja-JP ko-KR"
)
TODAY = date(2026, 12, 26)


@pytest.fixture(params=LOCALES)
def locale(request):
    return Locale.parse(request.param, sep="-")


def test_an_amount_reads_back_or_asks(locale):
    chance = random.Random(str(locale))
    for code in [*get_territory_currencies(locale.territory, TODAY), "USD", "EUR", "JPY"]:
        # Babel drops a pair of Swiss apostrophes from larger sums.
        for digits in range(1, 7 if locale.territory == "CH" else 11):
            amount = Decimal(chance.randrange(10 ** (digits + DECIMALS[code])))
            amount = amount.scaleb(-DECIMALS[code])
            written = format_currency(amount, code, locale=locale, decimal_quantization=False)
            figure = read_figure(written, Kind.AMOUNT)
            assert amount in figure.readings, written
            assert figure.doubt or figure.readings == (amount,)
            assert code in codes_for(figure.signs), written


def test_a_bare_number_or_a_rate_reads_back_or_asks(locale):
    chance = random.Random(str(locale))
    for digits in range(1, 11):
        number = Decimal(chance.randrange(10**digits)).scaleb(-chance.choice([0, 2]))
        figure = read_figure(format_decimal(number, locale=locale), Kind.AMOUNT)
        assert number in figure.readings
        assert figure.doubt or figure.readings == (number,)
        rate = Decimal(chance.randrange(30_000)).scaleb(-3)
        written = format_percent(rate / 100, locale=locale, decimal_quantization=False)
        assert read_figure(written, Kind.RATE).value == rate


def test_a_date_reads_back_or_asks(locale):
    chance = random.Random(str(locale))
    for style in ["short", "medium", "long", "full"] * 6:
        day = TODAY - timedelta(chance.randrange(700))
        try:
            outcome = str(parse_date(format_date(day, style, locale), TODAY))
        except Unclear as question:
            outcome = str(question).partition(" can mean ")[2]
        assert str(day) in outcome, format_date(day, style, locale)


PIECES = listed(
    "1 0 15 2026 000 , . / - _ $ € % k m 万 年 月 日 半 a half and point two Dec Tue ago y İ"
)


@given(st.lists(st.sampled_from(PIECES) | st.characters(), max_size=12).map("".join))
def test_whatever_is_found_is_a_piece_of_the_text(text):
    for found in (find_figures(text), find_dates(text, TODAY), find_currencies(text)):
        places = [0, *(place for each in found for place in (each.start, each.end)), len(text)]
        assert places == sorted(places)
