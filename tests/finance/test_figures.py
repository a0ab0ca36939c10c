"""Running text. The cases are model-written."""

import subprocess
import sys
from decimal import Decimal

import pytest

from conversations.finance.currencies import find_currencies
from conversations.finance.figures import Kind, find_figures
from conversations.finance.spelling import Unclear

UNITS = {Kind.AMOUNT: "", Kind.RATE: "%", Kind.TERM: "mo"}


def read(text):
    return " ".join(
        "|".join(f"{reading:f}" for reading in figure.readings) + UNITS[figure.kind]
        for figure in find_figures(text)
    )


@pytest.mark.parametrize(
    ("text", "figures"),
    [
        ("300k at 5.75% for 30y, paying 500/mo", "300000 5.75% 360mo 500"),
        ("22 APR on $5,000, or a rate of 6", "22% 5000 6%"),
        ("two hundred and fifty thousand at six and a half percent", "250000 6.5%"),
        ("2 years and 6 months, or a year and a half", "30mo 18mo"),
        ("an 18m term on a 1.5m house, with 6m saved", "18mo 1500000 6000000"),
        ("5-7% over 10 to 15 years on $300-400k", "5% 7% 120mo 180mo 300000 400000"),
        ("flight 450, room 120, 2 $50 tickets", "450 120 2 50"),
        ("On May 5 2000 dollars arrived", "2000"),
        ("250.000 € zu 3,5 % auf 20 Jahre, Rate 1.200", "250000 3.5% 240mo 1200"),
        ("200 000 € à 3,2 % sur 25 ans, j'ai 35 ans", "200000 3.2% 300mo"),
        ("un préstamo de 150 mil euros a treinta años", "150000 360mo"),
        ("R$ 300 mil em 360 meses a 9,5% ao ano", "300000 360mo 9.5%"),
        ("mutuo di 180.000 euro al 3,1% per 25 anni", "180000 3.1% 300mo"),
        ("350.000 euro tegen 4,1% voor 30 jaar", "350000 4.1% 360mo"),
        ("ипотека 5 млн рублей на 20 лет под 12%", "5000000 240mo 12%"),
        ("50 लाख का लोन 8.5% पर २० साल के लिए", "5000000 8.5% 240mo"),
        ("房贷100万30年，利率百分之四点二，月薪两万五", "1000000 360mo 4.2% 25000"),
        ("3000万円、金利1.5%、35年、2020年に購入", "30000000 1.5% 420mo"),
        ("3억원 대출 금리 4.5% 30년", "300000000 4.5% 360mo"),
    ],
)
def test_figures_are_found(text, figures):
    assert read(text) == figures


@pytest.mark.parametrize(
    "text",
    [
        "I'm 34, and my son is 5 years old",
        "Ich bin 45 Jahre alt. 我35岁",
        "bought in 2019, rented 2012-2018, moved 3 years ago",
        "the 50/30/20 rule and my 401k",
        "call 555-123-4567 at 10:30 or 5pm on 15 December",
        "the card ending in 4242, a 10km ride, COVID-19",
        "one day I'll pay twice a month",
        "千万不要",
    ],
)
def test_other_numbers_are_no_figures(text):
    assert read(text) == ""


@pytest.mark.parametrize(
    ("text", "figures"),
    [
        ("1.234 € Miete", "1234|1.234"),
        ("1.234 € Miete und 89,50 € Strom", "1234 89.50"),
        ("1.234 € at 3.5%", "1234|1.234 3.5%"),
        ("1.125 million at 3.5%", "1125000 3.5%"),
        ("a rate of 0.065", "0.065|6.5%"),
        ("the house is 2 mil", "2000|2000000"),
    ],
)
def test_a_doubt_stays_unless_the_text_settles_it(text, figures):
    assert read(text) == figures


def test_a_figure_in_doubt_has_no_value():
    with pytest.raises(Unclear, match=r"Does 0\.065 mean 6\.5%"):
        _ = find_figures("APR 0.065")[0].value


def test_a_figure_knows_its_place_signs_and_precision():
    (figure,) = find_figures("Ça coûte US$1.2k.")
    assert (figure.text, figure.start, figure.signs) == ("US$1.2k", 9, ("US$",))
    assert figure.step == Decimal(100)


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("it was in euros", [["EUR"]]),
        ("USD, sorry. Not gbp", [["USD"], ["GBP"]]),
        ("是人民币", [["CNY"]]),
        ("20 euros, paid in ¥", [["CNY", "JPY"]]),
        ("Try all the top ones. Real ones won", []),
    ],
)
def test_currencies_are_found_apart_from_amounts(text, codes):
    assert [hit.meaning for hit in find_currencies(text)] == codes


def test_a_stored_card_loads_without_the_reader():
    script = (
        "import sys; from conversations.finance.loan import LoanPayment;"
        "LoanPayment(amount='1200.50', apr='0.0575', years='1.5');"
        "assert not {'babel', 'conversations.finance.figures'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
