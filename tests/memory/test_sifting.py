from datetime import date, timedelta

import pytest

from conversations.memory.notes import Excerpt, Fact
from conversations.memory.sifting import sifted

DAY = date(2026, 3, 9)


def kept(question, *texts, facts=()):
    """The numbers of the passages that stay. One that begins with > is the assistant's."""
    excerpts = [
        Excerpt(
            DAY + timedelta(n), "c", n, 0, n, n, "assistant" if text[0] == ">" else "user", text
        )
        for n, text in enumerate(texts)
    ]
    return [excerpt.id for excerpt in sifted(excerpts, question, facts)]


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What is my rent?", [0]),
        ("What is my sister's rent?", [0, 1, 2]),
        ("What rent did you suggest for me?", [0, 1, 2, 3, 4]),
        ("Tell a joke", [0, 1, 2, 3, 4]),
    ],
)
def test_a_question_for_the_users_own_figure_is_shown_no_other(question, expected):
    said = "My rent is 900", "My sister pays 2100", "What if rent was 1500?", "> Try 800", "> Noted"

    assert kept(question, *said) == expected


@pytest.mark.parametrize(
    ("question", "expected"), [("Any tips?", [2]), ("What was my rent before?", [0, 1, 2])]
)
def test_a_replaced_figure_is_left_out_unless_asked_for(question, expected):
    assert kept(question, "My rent is 1200", "> 1,200 is fair", "rent is now 1450") == expected


def test_a_fact_replaces_only_what_was_said_before_it():
    facts = [Fact(1, "monthly rent", "1450", DAY)]

    assert kept("My rent?", "My rent is 1200", facts=facts) == []
    assert kept("My rent?", "Hello", "My rent is 1500", facts=facts) == [0, 1]


@pytest.mark.parametrize(
    "said",
    [
        ("I owe 3200 on my card at 22%", "my card is down to 2700"),
        ("I have a loan of 5000", "I have another loan of 900"),
        ("my gym is 85 a month", "sorry, 58"),
        ("my rent is 1200", "my rent is 1200, as I said"),
    ],
)
def test_a_passage_stays_while_something_in_it_is_needed(said):
    assert kept("Any tips?", *said) == [0, 1]
