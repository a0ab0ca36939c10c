import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from conversations.features.calculators.kinds import CALCULATORS
from conversations.features.calculators.models import Calculation
from conversations.models import Assistant
from tests.support.scripted import Say, calling

PAYOFF = {"debts.0.balance": "12,000", "debts.0.apr": "22%", "monthly_payment": "500"}
START = "/assistants/finance/calculators/"


@pytest.fixture
def client(client, user):
    client.force_login(user)
    return client


@pytest.fixture
def card(client):
    client.post(
        f"{START}?kind=debt_payoff", PAYOFF | {"debts.0.name": "<b>Visa\x00", "temporary": 1}
    )
    return Calculation.objects.get()


def change(client, card, changes):
    return client.post(reverse("change_calculation", args=[card.pk]), PAYOFF | changes).text


@pytest.mark.parametrize("kind", CALCULATORS)
def test_each_calculator_has_a_form_that_says_what_is_missing(client, user, kind):
    assert f"?kind={kind}" in client.get(START).text
    assert "<input" in client.get(START, {"kind": kind}).text
    response = client.post(f"{START}?kind={kind}")
    assert (response.status_code, "Fill this in." in response.text) == (422, True)
    assert not user.conversations.exists()


def test_an_assistant_offers_only_its_own_calculators(client, conversation):
    Assistant.objects.update(tools=["loan_payment"])
    for url in [START, reverse("add_calculation", args=[conversation.pk])]:
        page = client.get(url).text
        assert [kind for kind in CALCULATORS if f"?kind={kind}" in page] == ["loan_payment"]


def test_a_card_made_on_the_empty_page_starts_a_conversation(client, card):
    page = client.get(card.conversation.get_absolute_url()).text
    assert "3,958.11" in page
    assert "&lt;b&gt;Visa 12,000.00" in page
    assert card.conversation.temporary


def test_the_schedule_comes_on_demand(client, card):
    schedule = client.get(reverse("calculation_schedule", args=[card.pk])).text
    assert schedule.count('scope="row"') == 32
    assert "11,720.00" in schedule


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"monthly_payment": "200"}, "never clears"),
        ({"debts.0.apr": "0.065"}, "Does 0.065 mean 6.5%?"),
        ({"debts.1.balance": "-5", "debts.1.apr": "3"}, "Debt 2, Balance: This cannot be negative"),
    ],
)
def test_a_problem_is_shown_and_the_card_is_kept(client, card, changes, reason):
    assert reason in change(client, card, changes)
    assert Calculation.objects.get().inputs == card.inputs


@pytest.mark.parametrize("rate", ["0.5", "0.0575"])
def test_a_small_rate_on_a_card_is_not_asked_about_again(client, card, rate):
    change(client, card, {"debts.0.apr": f"{rate}%"})
    assert f'value="{rate}"' in client.get(card.conversation.get_absolute_url()).text
    change(client, card, {"debts.0.apr": rate, "monthly_payment": "600"})
    inputs = Calculation.objects.get().inputs
    assert (inputs["debts"][0]["apr"], inputs["monthly_payment"]) == (rate, "600")


def test_a_debt_can_be_added(client, card):
    assert "Snowball costs" in change(client, card, {"debts.1.balance": "900", "debts.1.apr": "3"})


def test_more_cards_cost_a_poll_no_more_queries(client, conversation, model, ask):
    model.capabilities.append("tools")
    counts = []
    for cards in [1, 4]:
        calls = [calling("budget_split", income=1000 * (n + 1)) for n in range(cards)]
        reply = ask(conversation, "Try 1000, 2000, 3000 and 4000", Say(calls))
        with CaptureQueriesContext(connection) as queries:
            page = client.get(reverse("poll", args=[reply.pk]), {"seen": 0}).text
        assert page.count('class="calculation"') == cards
        counts.append(len(queries))
    assert counts[0] == counts[1]
