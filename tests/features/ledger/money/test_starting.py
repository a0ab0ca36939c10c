"""The calculators start from the ledger and the facts."""

import pytest
from django.urls import reverse

from conversations.features.calculators.models import Calculation
from conversations.services import conversations

START = "/assistants/finance/calculators/"


def test_a_form_is_filled_in_and_says_from_where(client, visa, remember):
    visa(3, -3000)
    remember("credit card rate", "0.5%")
    form = client.get(START, {"kind": "debt_payoff"}).text
    for text in ['value="Visa"', 'value="3000"', 'value="0.5%"', 'value="300"']:
        assert text in form
    assert "3,000.00 (statement to 28 Mar 2025)" in form
    assert "0.5% (remembered from" in form


def test_a_temporary_conversations_form_has_no_facts(client, user, remember):
    remember("car loan", "9,137")
    address = reverse("add_calculation", args=[conversations.start(user, temporary=True).pk])
    assert "9137" in client.get(START, {"kind": "debt_payoff"}).text
    assert "9137" not in client.get(address, {"kind": "debt_payoff"}).text


def test_chat_asks_only_for_what_the_ledger_lacks(conversation, ask, visa):
    visa(3, -3000)
    asked = ask(conversation, "How long will it take to pay off my card?").tool_calls.get()
    assert asked.question == "To work this out, can you tell me the yearly interest rate?"
    call = ask(conversation, "22%").tool_calls.get()
    assert call.calculation.inputs == {
        "debts": [{"name": "Visa", "balance": "3000", "apr": "22", "minimum": "0"}],
        "monthly_payment": "300",
    }
    assert call.origins.startswith("Balance: 3,000.00 (statement to 28 Mar 2025) · APR: “22%”")


def test_the_users_words_and_facts_come_first(user, conversation, ask, visa):
    visa(3, -3000)
    ask(conversation, "How long to pay off my card at 22% if I pay 450 a month?")
    inputs = Calculation.objects.get().inputs
    assert (inputs["debts"][0]["balance"], inputs["monthly_payment"]) == ("3000", "450")
    ask(conversation, "I owe 2,500 on my card at 22%")
    call = ask(conversations.start(user), "How long to pay off my card at 450 a month?")
    assert call.tool_calls.get().calculation.inputs["debts"][0]["balance"] == "2500"


@pytest.mark.parametrize("debt", ["Amex", "car loan", "loan", "mortgage"])
def test_a_card_does_not_stand_in_for_another_debt(conversation, ask, visa, debt):
    visa(3, -3000)
    reply = ask(conversation, f"How long to pay off my {debt} at 7% if I pay 450 a month?")
    assert "the balance" in reply.tool_calls.get().question


def test_a_budget_starts_from_an_ordinary_month(conversation, ask, checking):
    checking(1)
    ask(conversation, "How should I split my income?")
    inputs = Calculation.objects.get().inputs
    assert (inputs["income"], inputs["needs"]) == ("3000", "1200")


@pytest.mark.parametrize("rates", ["Amex is 24% and Visa is 19%", "19% and 24%"])
def test_several_cards_are_compared_once_their_rates_are_given(conversation, ask, visa, rates):
    visa(3, -3000)
    visa(3, -900, paid=100, account="Amex Gold")
    asked = ask(conversation, "Which of my debts should I pay off first?").tool_calls.get()
    assert "rate of Visa and the yearly interest rate of Amex Gold?" in asked.question
    ask(conversation, rates)
    card = Calculation.objects.get().calculator
    assert [(debt.balance, debt.apr) for debt in card.debts] == [(3000, 19), (900, 24)]
    assert card.monthly_payment == 400


def test_a_rate_that_may_be_either_cards_is_asked_for_again(conversation, ask, visa, remember):
    visa(3, -3000)
    visa(3, -900, account="Amex")
    remember("credit card rate", "22%")
    asked = ask(conversation, "When will I be debt free?").tool_calls.get()
    assert ("balance" in asked.question, asked.question.count("rate")) == (False, 2)
