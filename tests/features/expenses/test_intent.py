from datetime import date

import pytest

from conversations.features.expenses.intent import expense_in
from conversations.intent.words import Words

DRAFT = {"category": "meals", "amount": "20", "currency": "USD", "date": "", "purpose": "Lunch"}


def fields(message, draft=None):
    expense = expense_in(Words(message, today=date(2026, 3, 4)), draft)
    return expense and expense.fields


@pytest.mark.parametrize(
    ("message", "category", "amount", "day"),
    [
        ("Taxi to the hotel yesterday, $31.50", "transport", "$31.50", "yesterday"),
        ("Dinner at the hotel for 4 people on Monday, 96", "meals", "96", "Monday"),
        ("Hotel, 2 nights at £90", "lodging", "180 £", None),
        ("lunch $40 plus $6 tip", "meals", "46 $", None),
        ("pizzza yesterdy 12 eur", "meals", "12 eur", "yesterday"),
        ("Cab to terminal 2", "transport", None, None),
        ("昨天打车76元", "transport", "76元", "昨天"),
    ],
)
def test_an_expense_is_read_as_it_was_told(message, category, amount, day):
    found = fields(message)
    assert (found["category"], found.get("amount"), found.get("date")) == (category, amount, day)


def test_the_purpose_is_the_users_words_without_the_rest():
    told = "I need to expense a taxi to the airport yesterday, $31"
    assert fields(told)["purpose"] == "Taxi to the airport"


def test_two_amounts_are_asked_about():
    expense = expense_in(Words("Taxi $30, lunch $20"))
    assert ("amount" in expense.fields, "$30 or $20" in expense.question) == (False, True)


@pytest.mark.parametrize(
    ("message", "changes"),
    [
        ("it was 21, not 20", {"amount": "21"}),
        ("that was in euros", {"currency": "euros"}),
        ("on Friday", {"date": "Friday"}),
        ("thanks", None),
    ],
)
def test_a_later_message_changes_only_what_it_names(message, changes):
    assert fields(message, DRAFT) == changes


@pytest.mark.parametrize(
    "message", ["Hello", "What is the limit for meals?", "Can I claim parking?"]
)
def test_a_question_about_the_rules_drafts_nothing(message):
    assert fields(message) is None
