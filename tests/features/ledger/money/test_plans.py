from datetime import date

import pytest
from django.template import Context, Template
from django.urls import reverse

from conversations.erasure import forgetting, purging
from conversations.features.calculators import calculations
from conversations.features.calculators.kinds import BudgetSplit, DebtPayoff, SavingsGrowth
from conversations.features.ledger.money import plans
from conversations.features.ledger.money.models import Plan
from conversations.features.ledger.money.position import Position
from tests.transfer.conftest import exported

# After one month 2,760.00 is owed, and after two 2,515.20.
PAYOFF = DebtPayoff(debts=[{"name": "Visa", "balance": 3000, "apr": 24}], monthly_payment=300)


@pytest.fixture
def save(client, conversation):
    def save(calculator=PAYOFF, **changes):
        address = reverse("add_plan", args=[calculations.add(conversation, calculator).pk])
        offered = client.get(address).context["form"]
        return client.post(address, {box.name: box.value() for box in offered} | changes)

    return save


@pytest.fixture
def plan(visa, save):
    visa(3, -3000)
    save()
    return Plan.objects.get()


def progress(user):
    return plans.followed(user.plans.all(), Position(user.pk))[0]


def test_a_plan_follows_its_account_from_where_the_statements_end(client, plan):
    assert (plan.name, plan.start) == ("Pay off Visa", date(2025, 4, 1))
    assert str(plan.tie) == "Balance of Visa (USD)"
    assert "Waiting for a statement" in client.get("/money/").text


@pytest.mark.parametrize(
    ("closing", "verdict"),
    [
        (-2600, "160.00 USD ahead"),
        (-2900, "140.00 USD behind"),
        (-2765, "On track"),
        (0, "Paid off"),
    ],
)
def test_the_next_statement_shows_plan_against_actual(client, plan, visa, closing, verdict):
    context = Context({"statement": visa(4, closing)})
    outcome = Template("{% load standing %}{% plan_news statement %}").render(context)
    page = client.get("/money/").text
    assert "2,760.00" in page
    for shown in [page, outcome, client.get("/").text]:
        assert verdict in shown


def test_a_month_without_a_statement_is_left_out(user, plan, visa):
    visa(5, -2400)
    [may] = progress(user).months
    assert (may.last, may.actual.amount, str(may.gap)) == (date(2025, 5, 31), 2400, "115.20 USD")


def test_one_statement_of_two_months_gives_each_balance(user, plan, add_rows):
    rows = [("2025-04-02", "300", "PAYMENT"), ("2025-05-30", "500", "PAYMENT")]
    add_rows(*rows, account="Visa", closing=-2200, is_card=True)
    assert [month.actual.amount for month in progress(user).months] == [2700, 2200]


def test_without_balances_the_rows_move_the_plans_own(user, plan, visa):
    visa(4, None, paid=400)
    assert progress(user).latest.actual.amount == 2650


def test_a_month_under_way_is_not_yet_behind(user, plan, add_rows):
    add_rows(("2025-04-08", "-20", "BAKERY"), account="Visa", closing=-3020, is_card=True)
    assert (len(progress(user).months), progress(user).verdict) == (1, "waiting")


def test_payments_to_a_merchant_can_be_followed_instead(client, user, plan, checking):
    checking(4, ("2025-04-10", "-400", "Lendco"))
    checking(5, ("2025-05-10", "-100", "Lendco"))
    changes = {"name": "Loan", "follows": "Money to Lendco (USD)", "start": "2025-04-01"}
    client.post(reverse("change_plan", args=[plan.pk]), changes)
    assert [month.lead for month in progress(user).months] == [100_000, -100_000]
    assert progress(user).verdict == "behind"


def test_savings_follow_the_account_that_they_began_from(user, add_rows, save):
    add_rows(("2025-03-31", "5", "INTEREST"), account="Savings", closing=1000)
    save(SavingsGrowth(initial=1000, monthly=100, apr=0, years=1))
    add_rows(("2025-04-30", "250", "DEPOSIT"), account="Savings", closing=1250)
    assert (progress(user).verdict, progress(user).latest.lead) == ("ahead", 150_000)


@pytest.mark.parametrize(
    ("debts", "tie"),
    [
        ([("Car loan", 3100)], "Money to “Debt payments”"),
        ([("", 3200)], "Balance of Visa (USD)"),
        ([("", 9000)], "Money to “Debt payments”"),
        ([("Credit card", 4500)], "Balance of Visa (USD)"),
    ],
)
def test_a_plan_follows_the_likeliest_thing(visa, save, debts, tie):
    visa(3, -3000)
    debts = [{"name": name, "balance": balance, "apr": 6} for name, balance in debts]
    save(DebtPayoff(debts=debts, monthly_payment=300))
    assert str(Plan.objects.get().tie) == tie


def test_a_card_and_a_loan_are_followed_together(user, visa, checking, save):
    visa(3, -3000)
    debts = [*PAYOFF.debts, {"name": "Car loan", "balance": 9000, "apr": 6}]
    save(DebtPayoff(debts=debts, monthly_payment=500), start="2025-04-01")
    visa(4, -2750)
    checking(4, ("2025-04-02", "-300", "TRANSFER TO VISA"), ("2025-04-09", "-250", "LOAN PAYMENT"))
    assert [part.money.amount for part in progress(user).latest.parts] == [300, 250]
    assert progress(user).verdict == "ahead"


def test_it_stays_when_its_account_is_renamed_or_goes(client, plan):
    plan.accounts.update(name="Blue card")
    assert "Balance of Blue card" in client.get("/money/").text
    plan.accounts.all().delete()
    assert "Money to “Debt payments”" in client.get("/money/").text


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"name": ""}, "Name:"),
        ({"start": "9999-12-31"}, "Give a year"),
        ({"follows": "x"}, "valid"),
    ],
)
def test_a_bad_form_says_why(save, changes, reason):
    assert reason in save(**changes).text
    assert not Plan.objects.exists()


def test_their_number_is_limited(save, monkeypatch):
    monkeypatch.setattr(Plan, "MOST", 1)
    save()
    assert "up to 1 plans" in save().text


def test_only_a_payoff_or_savings_can_be_saved(client, conversation):
    budget = calculations.add(conversation, BudgetSplit(income=3000))
    calculations.add(conversation, PAYOFF)
    assert client.get(conversation.get_absolute_url()).text.count("Save as a plan") == 1
    assert client.get(reverse("add_plan", args=[budget.pk])).status_code == 404


def test_it_outlives_its_conversation_is_exported_and_can_be_removed(client, user, plan):
    purging.delete_conversation(user.conversations.get())
    [entry] = exported(user)["plans"]
    assert (entry["name"], entry["balances"][1]) == ("Pay off Visa", "2760.000")
    client.post(reverse("remove_plan", args=[plan.pk]))
    assert not Plan.objects.exists()


def test_it_goes_with_the_account(user, plan):
    purging.delete_account(user)
    assert not Plan.objects.exists()


def test_it_goes_when_a_value_in_it_is_forgotten(plan, remember):
    forgetting.forget_fact(remember("rent", "1,450"))
    assert Plan.objects.exists()
    fact = remember("visa", "3,000")
    assert "1 saved plan is removed." in [r.remark for r in forgetting.repeats_of(fact).in_features]
    forgetting.forget_fact(fact)
    assert not Plan.objects.exists()


def test_anothers_plan_or_card_is_not_found(client, user, outsider, plan):
    card = user.conversations.get().calculations.get()
    client.force_login(outsider)
    for route, row in [("add_plan", card), ("change_plan", plan), ("remove_plan", plan)]:
        assert client.post(reverse(route, args=[row.pk])).status_code == 404
