from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from conversations.features.calculators.intent import sums
from conversations.features.calculators.intent.filling import Filling
from conversations.features.calculators.intent.recipes import RECIPES
from conversations.features.expenses.intent import expense_in
from conversations.intent.words import Words


def wanted(*messages, recalled=()):
    """What the last of a conversation's messages leads to."""
    fillings, last = [], None
    for number, message in enumerate(messages):
        words = Words(message, messages[:number][::-1], recalled=recalled)
        if fillings := sums.wanted(words, RECIPES, last):
            last = Filling.of_arguments(fillings[-1].recipe, fillings[-1].arguments())
    return fillings


def brief(filling):
    values = " ".join(
        f"{filling.given[s.name].value.normalize():f}"
        for s in filling.slots
        if s.name in filling.given
    )
    return f"{filling.recipe.kind} {values}{' ?' if filling.question else ''}"


@pytest.mark.parametrize(
    ("messages", "card"),
    [
        (["250k mortgage 5.75% 30y monthly?"], "loan_payment 250000 5.75 360"),
        (["At 4%, what does a 5-year $9,000 loan cost each month?"], "loan_payment 9000 4 60"),
        (["Kredit 20.000 €, 4,5 %, 48 Monate. Monatsrate?"], "loan_payment 20000 4.5 48"),
        (["贷款50万，利率4%，20年，月供多少"], "loan_payment 500000 4 240"),
        (["payment on 9000 at 7% over 3 years", "oops, 8%"], "loan_payment 9000 8 36"),
        (["payment on a 9000 loan at 6%, not 5%"], "loan_payment 9000 6 ?"),
        (["monthly payment on €1.234 at 5% for 2 years"], "loan_payment 1234 5 24 ?"),
        (["I pay 200 a month on a card with 3000 at 20%. How long?"], "debt_payoff 3000 20 200"),
        (
            ["visa 900 at 25%, car 7000 at 6%, 400 a month. When am I debt free?"],
            "debt_payoff 900 25 7000 6 400",
        ),
        (
            ["Transfer 5000 at 22% to 0% for 15 months, 3% fee, paying 250/mo. Worth it?"],
            "balance_transfer 5000 250 22 3 0 15",
        ),
        (
            ["I'm 30. What will $1,200 a year grow to at 6% in 20 years?"],
            "savings_growth 100 6 240",
        ),
        (["payment on 9000 at 0.07 over 3 years"], "loan_payment 9000 0.07 36 ?"),
        (
            ["payment on 200k at 6% over 30 years", "and with 20 instead"],
            "loan_payment 200000 6 240",
        ),
        (
            [
                "How long to clear 3000 at 20% paying 200?",
                "And if I transfer it: 0% for 18 months, 3% fee?",
            ],
            "balance_transfer 3000 200 20 3 0 18",
        ),
        (["how lnog to pay off 3000 at 20%, 200 a mnth"], "debt_payoff 3000 20 200"),
        (["Invest 100 a month for a decade at 5%, what will I have?"], "savings_growth 100 5 120"),
        (["I take home 3,000 a month, how should I split it?"], "budget_split 3000"),
        (["I take home 3,000, how should I split it?"], "budget_split 3000"),
        (["I earn $96,000", "How much should I save each month?"], "budget_split 96000 ?"),
        (["I earn $96,000. How should I split my pay?", "$96,000 a year"], "budget_split 8000"),
        (["I earn 96,000. How should I split my pay?", "96,000 a month"], "budget_split 96000"),
        (["I earn 60k gross, how should I split my pay?"], "budget_split  ?"),
    ],
)
def test_a_message_picks_and_fills_its_calculator(messages, card):
    assert list(map(brief, wanted(*messages))) == [card]


def test_a_choice_between_two_gets_a_card_each():
    fillings = wanted("Payment on a 200k mortgage at 6%, 15 years or 30 years?")
    assert [filling.arguments()["years"] for filling in fillings] == ["15", "30"]


@pytest.mark.parametrize(
    "messages",
    [
        ["What is my rent?"],
        ["How long does a transfer take to arrive?"],
        ["Is 6.5% a good rate for a 300k mortgage over 30 years?"],
        ["I have a 300k mortgage at 6.5% over 30 years."],
        ["payment on 9000 at 7% over 3 years", "thanks, I turn 40 in May"],
        ["How long to clear 3000 at 20% paying 200? " * 100],
    ],
)
def test_other_messages_want_no_sum(messages):
    assert wanted(*messages) == []


def test_only_the_users_own_latest_figures_are_remembered():
    newest_first = [
        "My sister owes 9,000 on her card at 29%",
        "What if my card balance was 8,000?",
        "My card balance is down to 2,500",
        "I owe 3,000 on my card at 20%",
    ]
    [filling] = wanted("How long to clear my card paying 200 a month?", recalled=newest_first)
    assert brief(filling) == "debt_payoff 2500 20 200"


PIECES = (
    "loan|card|visa|savings|transfer|budget|how long|how much|payment|minimum|extra|down|fee|then|"
    "or|not|sorry|also|at|a month|a year|my sister|taxi|plus|each|2 nights|yesterday|?|,|.|"
    "0|7|0%|3%|22%|250|$900|1.234|40k|18 months|30 years"
)
MESSAGES = st.lists(st.sampled_from(PIECES.split("|")), max_size=12).map(" ".join)


@settings(max_examples=150)
@given(st.lists(MESSAGES, min_size=1, max_size=3))
def test_any_words_give_a_whole_call_a_question_or_nothing(messages):
    for filling in wanted(*messages, recalled=messages[:1]):
        assert bool(filling.question) or not filling.missing
        assert filling.arguments().keys() <= {"debts", *(slot.name for slot in filling.slots)}
    expense = expense_in(Words(messages[0], today=date(2026, 3, 4)))
    assert expense is None or expense.fields or expense.question
