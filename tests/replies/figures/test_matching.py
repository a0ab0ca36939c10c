"""Model-written replies, with each figure as it should come out.

[900] has a source, {900} is the model's own, and <900> contradicts the reply's card.
"""

import re
from datetime import timedelta

import pytest

from conversations.features.calculators.kinds import CALCULATORS
from conversations.models import PromptRecord, SystemPrompt
from conversations.replies import figures

LOAN = "loan_payment", {"amount": 240000, "apr": 5.75, "years": 25}
DEBT = "debt_payoff", {"debts": [{"balance": 12000, "apr": 22}], "monthly_payment": 500}
DEBTS = (
    "debt_payoff",
    {
        "debts": [
            {"name": "Visa", "balance": 9000, "apr": 24},
            {"name": "Car", "balance": 4000, "apr": 6},
        ],
        "monthly_payment": 700,
    },
)
SAVINGS = "savings_growth", {"initial": 5000, "monthly": 300, "apr": 7, "years": 20}
BUDGET = "budget_split", {"income": 4200}
TRANSFER = (
    "balance_transfer",
    {"balance": 6000, "apr": 24, "monthly_payment": 400, "fee_percent": 3, "promo_months": 18},
)


@pytest.fixture
def check(conversation):
    """Takes the turns, each a message or a message and its card, and the replies to the last."""

    def check(turns, replies):
        for number, turn in enumerate(turns, 1):
            question, card = (turn, None) if isinstance(turn, str) else turn
            conversation.messages.create(turn=number, role="user", content=question)
            reply = conversation.messages.create(
                turn=number, role="assistant", content="Put aside 777."
            )
            if card:
                call = reply.tool_calls.create(round=0, name=card[0], arguments="{}")
                conversation.calculations.create(call=call, kind=card[0], inputs=card[1])
        PromptRecord.objects.create(
            reply=reply,
            system_prompt=SystemPrompt.of(""),
            queued_for=timedelta(),
            memory={},
            layer_tokens={},
            **dict.fromkeys(["first_turn", "window_messages", "context_tokens"], 1),
            **dict.fromkeys(["reply_reserve", "margin"], 0),
        )
        wanted = [line.strip() for line in replies.strip().splitlines()]
        got = [judged(reply, re.sub(r"[][{}<>]", "", line)) for line in wanted]
        assert got == wanted, "\n".join(line for line in got if line not in wanted)

    return check


def judged(reply, text):
    reply.content = text
    figures.record(reply)
    figures.attach([reply], reply.conversation.owner_id)
    for figure in reversed(reply.figures):
        left, right = "[]" if figure.source else "<>" if figure.contradicts else "{}"
        start, end = figure.start, figure.end
        text = f"{text[:start]}{left}{text[start:end]}{right}{text[end:]}"
    return text


def test_spelling_and_rounding(check):
    check(
        ["My salary is $91,234 a year and my card charges 19.99%. The lease runs 18 months."],
        """
        You earn [$91,234] a year.
        Your salary is [91234 dollars].
        Your salary is [USD 91,234.00].
        Your salary is **[$91k]**, or [$91.2K].
        Your salary is about [$91,000].
        Your salary is {$91,000}.
        Your salary is {$91,243}.
        Your salary is about {$100,000}.
        Your salary is {€91,234}.
        You earn {$91,234} a month.
        The rate is [19.99 percent], or about [20%].
        The rate is {19%}.
        It costs {$19.99}.
        The lease runs [1.5 years], or [eighteen months].
        The lease runs {18 years}.
        """,
    )


def test_what_is_no_figure(check):
    check(
        ["Hello"],
        """
        1. Here are 3 options, from 15 March 2026.
        14. Open a 401(k), as at https://example.org/500.
        """,
    )


def test_the_models_earlier_words_are_no_source(check):
    check(["What should I put aside?", "How much was that?"], "Put aside {777}.")


def test_a_figure_keeps_its_meaning(check):
    check(
        [
            "My rent is 1,450 and I earn 5,200 a month. Groceries are 600, and the gym is 45.",
            "I owe 8,000 on my Visa at 21% and 3,000 on my Amex at 17%.",
            "Remind me?",
        ],
        """
        Your rent is [1,450] and your income is [5,200].
        Your rent is {5,200} and your income is {1,450}.
        You spend [600] on groceries and [45] on the gym.
        You spend {45} on groceries.
        Your car insurance is {600}.
        You should save {600} a month.
        Your emergency fund should be {8,000}.
        Your Visa balance is [8,000] at [21%].
        Your Visa balance is {3,000}.
        Your Amex balance is {8,000}.
        Your Amex has a rate of {21%}.
        A good phone costs {600}.
        You owe {11,000} in all.
        Put {21%} of your income into savings.
        """,
    )


@pytest.mark.parametrize(
    "turns",
    [
        ["My rent is 1,200.", "Rent is now 1,450."],
        ["My rent is 1,200.", "sorry, 1,450"],
        ["My rent went up from 1,200 to 1,450."],
        ["My rent is 1,450, not 1,200."],
        ["I pay 1,200 in rent", "Typo, I meant 1,450"],
        ["My rent used to be 1,200. It is 1,450 these days."],
        ["my rent is 1200", "landlord put the rent up, its 1450 now"],
        ["Meine Miete ist 1200.", "Die Miete ist jetzt 1450."],
    ],
)
def test_a_value_that_was_replaced(check, turns):
    check(
        [*turns, "What is my rent?"],
        """
        Your rent is [1,450].
        Your rent is {1,200}.
        It is {1,200}.
        You said earlier that your rent is {1,200}.
        """,
    )


@pytest.mark.parametrize(
    ("first", "second", "replies"),
    [
        ("I earn 60k", "Got a raise to 66k!", "You earn [66,000].\nYou earn {60,000}."),
        ("I have 9,000 in savings", "My savings are down to 7,500", "You have {9,000} in savings."),
        ("My card balance is 5,000", "The balance is 3,800 now", "Your balance is {5,000}."),
        ("My mortgage rate is 6.1%", "I refinanced at 5.2%", "Your rate is {6.1%}."),
        ("My card balance is 5,000", "I also owe 3,800", "You owe [5,000] and [3,800]."),
    ],
)
def test_news_replaces_a_figure_and_an_addition_does_not(check, first, second, replies):
    check([first, second, "Well?"], replies)


def test_a_bare_answer_is_about_what_was_asked(check):
    check(
        ["My mortgage is at 4.35%.", "The car loan is 7.2%", "What rate is my mortgage at?"],
        "It is [4.35%].\nIt is {7.2%}.\nYour rate is {7.2%}.",
    )


def test_a_replaced_value_can_be_looked_back_on(check):
    check(["My rent is 1,200.", "Rent is now 1,450."], "Your rent rose from [1,200] to [1,450].")


def test_other_peoples_figures(check):
    check(
        ["My sister earns 88,000 and my brother earns 51,000. I make 64,000.", "What do I earn?"],
        """
        You earn [64,000].
        You earn {88,000}.
        {88,000}
        Your salary is {88,000}, like your sister's.
        Your sister earns [88,000].
        Your sister earns {64,000}.
        Your brother earns {88,000}.
        """,
    )


def test_what_was_supposed_or_denied(check):
    check(
        ["If I earned 120,000 I would move. I don't have 30,000 in savings.", "So?"],
        """
        Your salary is {120,000}.
        If you earned [120,000], you could move.
        You have {30,000} in savings.
        """,
    )


def test_a_loan_card(check):
    check(
        [("Payment on a $240,000 mortgage at 5.75% over 25 years?", LOAN)],
        """
        Your monthly payment would be [$1,509.86].
        That is about [$1,510] a month, or [$1.5k].
        The monthly payment on a [$240,000] mortgage at [5.75%] over [25 years] is [$1,509.86].
        You pay [$1,509.86] a month for [300 months], with [$212,955] in interest.
        The total interest is [$212,955], and the total paid is [$452,955].
        Die Monatsrate beträgt [1.509,86].
        月供是[1,509.86]。
        Your monthly payment would be <$1,380.50>.
        The monthly payment on a [$240,000] mortgage at [5.75%] over [25 years] is <$1,150>.
        Your monthly payment is <$212,955>.
        The total interest is <$452,955>.
        The total interest is <$1,509.86>.
        The total paid is <$240,000>.
        You pay {$1,509.86} a year.
        Your monthly payment would be {€1,509.86}.
        Your down payment is {$212,955}.
        Property tax is {$1,509.86}.
        If you pay an extra {$200} a month, you finish sooner.
        At {4%}, your payment is {$1,509.86}.
        Over {15 years} the payment would be {$1,993}.
        """,
    )


def test_a_payoff_card(check):
    check(
        [("I owe 12,000 at 22% and pay 500 a month. How long?", DEBT)],
        """
        You will be debt-free in [32 months], or [2 years and 8 months].
        Paying [500] a month, it takes [32 months] to clear [12,000].
        It takes <24 months>.
        It will take you <32 years> to pay off the debt.
        You will pay <500> in interest.
        """,
    )


def test_a_savings_card(check):
    check(
        [("I have 5,000 and add 300 a month at 7% for 20 years", SAVINGS)],
        """
        After [20 years] you will have [176,471.69].
        You will have paid in [77,000].
        After [20 years] you will have <77,000>.
        Your savings will grow to <150,000>.
        """,
    )


def test_a_budget_card(check):
    check(
        [("How should I split 4,200 a month?", BUDGET)],
        """
        Spend [2,100] on needs and [1,260] on wants, and save [840].
        Spend {1,260} on needs and {2,100} on wants.
        Save <1,260> a month.
        """,
    )


def test_a_card_with_two_plans(check):
    check(
        [("Move 6,000 at 24% to 0% for 18 months with a 3% fee? I pay 400 a month", TRANSFER)],
        """
        The transfer fee is [180].
        The transfer saves you <180>.
        Moving takes [16 months], and staying put takes [19 months].
        Moving takes {19 months}.
        """,
    )


def test_a_card_that_a_correction_replaced(check):
    corrected = "loan_payment", LOAN[1] | {"apr": 6.5}
    check(
        [("240,000 at 5.75% over 25 years?", LOAN), ("sorry, 6.5%", corrected)],
        """
        Your payment is [1,620.50] a month.
        Your payment is <1,509.86> a month.
        At [6.5%] your payment is <1,509.86>.
        Your rate is {5.75%}.
        """,
    )


@pytest.mark.parametrize("card", [LOAN, DEBT, DEBTS, SAVINGS, BUDGET, TRANSFER])
def test_a_card_agrees_with_its_own_words(check, conversation, card):
    check([("Work it out", card)], "Here.")
    brief = CALCULATORS[card[0]].model_validate(card[1]).calculate().in_brief()
    assert re.findall("[{<].*?[>}]", judged(conversation.messages.last(), brief)) == []
