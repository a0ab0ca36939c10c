from datetime import date, timedelta

import pytest

from conversations.memory import Prompt, Turn
from conversations.memory.look_up import looked_up, worded
from conversations.memory.notes import Excerpt, Fact

DAY = date(2026, 3, 9)
KNOWN = {
    "rent": "1,200",
    "salary": "60k a year",
    "car insurance": "132",
    "gym membership": "35 a month",
    "mortgage": "210k at 4.35%",
    "mortgage payment": "1,100 a month",
    "savings rate": "3.8%",
    "savings": "9,000",
    "car loan": "8,000",
    "student loan": "18,400",
    "age": "34",
    "job": "nurse",
}
FACTS = [Fact(n, subject, value, DAY) for n, (subject, value) in enumerate(KNOWN.items())]


def subjects(question, facts=FACTS, **prompt):
    return [answer.subject for answer in looked_up(Prompt("", question, **prompt), facts)]


def said(*texts):
    return tuple(
        Excerpt(DAY + timedelta(n), "", 0, 0, n, n, "user", text) for n, text in enumerate(texts)
    )


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What's my monthly rent again?", ["rent"]),
        ("how much do i pay in rent", ["rent"]),
        ("Can you remind me what I earn?", ["salary"]),
        ("what did I say my car insurance costs", ["car insurance"]),
        ("how much is my gym", ["gym membership"]),
        ("What rate is my mortgage at?", ["mortgage"]),
        ("How much do I owe on my mortgage?", ["mortgage"]),
        ("How much do I pay on my mortgage?", ["mortgage payment"]),
        ("what's the interest rate on my savings", ["savings rate"]),
        ("How much do I have saved?", ["savings"]),
        ("How much is my loan?", ["student loan", "car loan", "mortgage"]),
        ("Wie hoch ist meine Miete?", ["rent"]),
        ("¿Cuánto gano?", ["salary"]),
        ("Quel est mon loyer ?", ["rent"]),
        ("我的房租是多少？", ["rent"]),
    ],
)
def test_a_bare_question_gets_the_current_value(question, expected):
    assert subjects(question) == expected


@pytest.mark.parametrize(
    "question",
    [
        "How much rent can I afford?",
        "What should my rent be?",
        "Is my rent high?",
        "What is my sister's rent?",
        "What was my rent before?",
        "What do you think of my rent?",
        "What's the best way to pay my rent?",
        "What is my rent deposit?",
        "What do I earn a month?",
        "What share of my salary is my rent?",
        "What rate is my car loan at?",
        "What is my phone bill?",
        "What is a mortgage?",
        "Tell me about my mortgage",
        "What about my savings?",
        "How much tax do I pay on my salary?",
        "What is my rent if it rises 5%?",
        "How much is left after my rent?",
        "What do I do with my savings?",
    ],
)
def test_any_other_question_is_left_to_the_model(question):
    assert subjects(question) == []


def test_passages_without_facts_are_read_and_the_newest_counts():
    prompt = Prompt("", "What is my rent?", recall=said("my rent is 900", "my rent is now 950"))
    answers = looked_up(prompt, [])
    assert worded(answers, prompt.question) == "Rent: **950** (as of 10 March 2026)"


def test_a_change_that_code_could_not_read_is_left_to_the_model():
    change = "After some haggling the rent ended somewhere near 1,290"
    assert subjects("What is my rent?", recall=said(change)) == []
    assert subjects("What is my rent?", turns=(Turn.of(1, change, "I see."),)) == []
    assert subjects("What is my salary?", recall=said(change)) == ["salary"]


def test_a_plan_beside_the_figure_is_no_change():
    told = said("My car loan is 8,000. I want to pay 400 a month.")
    assert subjects("What is my car loan?", recall=told) == ["car loan"]
