import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from conversations.memory.reading.figures import Reading
from conversations.memory.reading.filing import value_of


def read(text):
    reading = Reading(text)
    return "; ".join(f"{t.subject}: {value_of(t, reading.language)}" for t in reading.told)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "I make $5,000/mo and my mortgage payment is $1,700.",
            "income: $5,000 a month; mortgage payment: $1,700",
        ),
        ("rent 1200 salary 5000 food 300", "rent: 1200; salary: 5000; food: 300"),
        ("bills: water 40, car insurance 130", "water: 40; car insurance: 130"),
        ("I have a car loan, 8,000 left, at 6.5%", "car loan: 8,000 at 6.5%"),
        ("visa 3200 22% amex 900", "visa credit card: 3200 at 22%; amex credit card: 900"),
        (
            "I owe 5000 on my card at 21% paying 200 a month, how long?",
            "credit card: 5000 at 21%; credit card payment: 200 a month",
        ),
        ("my savings account pays 3% a year", "savings: 3% a year"),
        ("I want to save 20k for a house", "house savings goal: 20k for a house"),
        ("I'm 34 and I earn 60k", "age: 34; income: 60k"),
        ("I earn 9000 and my instalment is 250", "income: 9000; payment: 250"),
        ("my commute costs 140 a month", "commute: 140 a month"),
        ("rent is 1200, no wait 1300", "rent: 1300"),
        ("my salary isn't 70k, it's 75k", "salary: 75k"),
        ("my rent went from 1200 to 1350", "rent: 1350"),
        ("My mum has a mortgage of 150k. Mine is 210k", "mortgage: 210k"),
        ("devo 3000 no cartão a 12% ao mês", "cartão de crédito: 3000 a 12% ao mês"),
        ("Meine Miete beträgt 950 Euro", "miete: 950 Euro"),
        ("我月薪15000，信用卡欠了2万", "月薪: 15000; 信用卡: 2万"),
    ],
)
def test_the_users_own_figures_are_read(text, expected):
    assert read(text) == expected
    assert not Reading(text).unread


@pytest.mark.parametrize(
    "text",
    [
        "My brother earns 90k and owes 4000 on his card",
        "suppose my rent is 2000",
        "Let's say I make 100k",
        "I heard rent in Leeds is 900",
        "my landlord wants to raise the rent to 1600",
        "I don't have 5000 in savings",
        "I used to earn 90k",
        "Is my rent 1200?",
        "mortgage 300k at 6% for 30 years",
        "rent in Boston is 2500",
        "that apartment is 1900 a month",
        "my rent will go up to 1500",
        "my rent went up by 100",
        "I spent 60 on food yesterday",
        "I plan to get a loan of 9000, paying 300 a month",
        "si me mudara pagaría 1300 euros de alquiler",
        "my rent is 1200\n" * 41,
    ],
)
def test_other_figures_are_kept_from_code_and_model_alike(text):
    reading = Reading(text)

    assert (reading.told, reading.unread) == ([], [])


@pytest.mark.parametrize("text", ["my mortgage broker charges 500", "Mój czynsz wynosi 2500"])
def test_what_is_in_doubt_is_left_to_the_model(text):
    reading = Reading(text)

    assert (reading.told, reading.unread) == ([], [text])


PIECES = "my|rent|card|I owe|900|5%|,|.|:|and|not|sorry|a month|goal|paid off|I'm 34|房租|x|3 years"


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(PIECES.split("|")), max_size=12))
def test_whatever_is_read_stands_in_the_message(pieces):
    text = " ".join(pieces)
    reading = Reading(text)

    assert all(told.quote and told.quote in text for told in reading.told)
    assert all(statement in text for statement in reading.unread)
