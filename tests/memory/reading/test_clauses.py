import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from conversations.memory.reading.clauses import clauses

FLAGS = ["of_another", "supposed", "negated", "past", "asked"]


def standing(text):
    """What holds for each number of three digits or more."""
    return [
        next((flag for flag in FLAGS if getattr(clause, flag)), "own")
        for clause in clauses(text)
        for _ in re.findall(r"\d[\d,.]+\d", clause.text)
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("My rent is $1,450.50 and I earn 95,000.", "own own"),
        (
            "My sister pays 900 and owes 4000. Her car was 7000. I pay 1450",
            "of_another " * 3 + "own",
        ),
        ("my older brother pays 900 i pay 1450", "of_another own"),
        ("Sarah's rent is 900, mine is 1450", "of_another own"),
        ("tom earns 90000", "of_another"),
        ("900 is my sister's rent", "of_another"),
        ("I have a friend who earns 90000", "of_another"),
        ("I'm helping my brother with his 5000 loan", "of_another"),
        ("I think my mum has 20000 saved", "of_another"),
        ('The advert says "I made 9000 and I owe 100"', "of_another of_another"),
        ("My wife and I earn 120,000 and our rent is 2000", "own own"),
        ("I pay my mum 300", "own"),
        ("I have two kids and earn 60000", "own"),
        ("I live with my parents and pay 400", "own"),
        ("a friend of mine has 15,000 on his card", "of_another"),
        ("moved in with my girlfriend, rent is 1400 now", "own"),
        ("My landlord raised my rent to 1500", "own"),
        ("my new job pays 70000", "own"),
        ("I owe 8000 on my visa", "own"),
        ("Rent is Rs. 15000 p.m. and I earn 90000", "own own"),
        ("If I earned 100000 and my rent was 2000, fine. I earn 60000", "supposed supposed own"),
        ("Suppose I earn 100000. My rent is 2000. Actually I earn 500", "supposed supposed own"),
        ("I would like to save 10000", "own"),
        ("it's 1450 not 1200", "own negated"),
        ("no it's 1450", "own"),
        ("I don't have 5000 in savings", "negated"),
        ("rent was 1200 now 1450", "past own"),
        ("I used to earn 50000 and pay 900, but now I earn 60000", "past past own"),
        ("Last month my rent went up from 1200 to 1450", "past own"),
        ("Rent is 1450, up from 1200", "own past"),
        ("I earn 60000, can I afford 1500?", "own asked"),
        ("is my rent 1200", "asked"),
        ("how much should I save, I earn 60000", "own"),
        ("Mi hermana paga 900 y yo pago 1.200", "of_another own"),
        ("El alquiler de mi hermano es 700", "of_another"),
        ("Devo 3000 no cartão, não 2000", "own negated"),
        ("Mon loyer était de 800, maintenant c'est 950", "past own"),
        ("Wenn ich 5000 verdienen würde. Meine Miete ist 900", "supposed own"),
        ("Mia sorella guadagna 2000 ma io guadagno 1500", "of_another own"),
        ("我姐姐的房租是3000，我的房租是4500", "of_another own"),
        ("如果我的工资是20000", "supposed"),
        ("姉の家賃は90000円です。私の家賃は120000円です。", "of_another own"),
    ],
)
def test_whose_each_figure_is_and_whether_it_holds(text, expected):
    assert standing(text) == expected.split()


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.sampled_from([*"1,.?\n(我は ", " and ", "my ", "not ", "went up from ", " to "]))
)
def test_every_letter_and_digit_is_in_one_clause(pieces):
    text = "".join(pieces)
    found = clauses(text)

    assert all(clause.text == text[clause.start : clause.end] for clause in found)
    assert re.findall(r"\w", "".join(clause.text for clause in found)) == re.findall(r"\w", text)
