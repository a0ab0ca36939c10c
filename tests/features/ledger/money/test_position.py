from datetime import UTC, datetime

import pytest
from django.urls import reverse

from conversations.erasure import forgetting
from conversations.features.ledger.money.position import Position
from conversations.models import Fact
from conversations.services import memory


def debts(user):
    return {
        debt.name: (debt.amount.value, debt.apr and debt.apr.value)
        for debt in Position(user.pk).debts
    }


def test_an_average_leaves_out_missing_and_part_months(user, checking, add_rows):
    checking(1, groceries=200)
    checking(3, groceries=400)
    add_rows(("2025-04-01", "-1000", "RENT PAYMENT"), ("2025-04-09", "-5", "CORNER SUPERMARKET"))
    standing = Position(user.pk).standing
    assert (standing.income.value, standing.spending.value) == (3000, 1300)
    assert "2-month" in standing.spending.origin


def test_an_average_prefers_months_that_every_account_covers(user, checking, visa):
    checking(1, groceries=900)
    checking(2)
    visa(2, -3000)
    assert Position(user.pk).standing.spending.value == 1250


def test_a_card_alone_does_not_say_what_is_left(user, visa, remember):
    visa(1, -3000)
    remember("take-home pay", "3,000 a month")
    assert (Position(user.pk).standing.income.value, Position(user.pk).left) == (3000, None)


def test_statements_that_end_in_mid_month_join_up(user, add_rows):
    add_rows(("2025-01-15", "-10", "BAKERY"), ("2025-02-13", "-20", "BAKERY"))
    assert Position(user.pk).standing.spending is None
    add_rows(("2025-02-16", "-30", "BAKERY"), ("2025-03-14", "-40", "BAKERY"))
    assert Position(user.pk).standing.spending.value == 50


def test_currencies_are_never_added(client, user, checking, visa, remember):
    checking(1)
    visa(1, -3000)
    checking(1, groceries=70, account="Giro", currency="EUR")
    remember("car loan", "€9,000")
    assert list(map(str, Position(user.pk).owed)) == ["9,000.00 EUR", "3,000.00 USD"]
    dollars, euros = (client.get("/money/", {"currency": code}).text for code in ["", "EUR"])
    assert ("1,250.00 USD" in dollars, "1,070.00" in dollars) == (True, False)
    assert "1,070.00 EUR" in euros


def test_facts_are_read_as_they_were_said(user, conversation, ask):
    for text in [
        "I owe 3200 on my card at 22%",
        "my card is down to 2700",
        "I have a car loan of 9000 at 6.5% and pay 250 a month",
        "I take home 48k a year",
        "I have 5,000 in savings",
    ]:
        ask(conversation, text)
    standing = Position(user.pk).standing
    assert debts(user) == {"car loan": (9000, 6.5), "credit card": (2700, 22)}
    assert (standing.income.value, standing.saved.value) == (4000, 5000)
    assert standing.debts[0].payment.value == 250


@pytest.mark.parametrize("value", ["58k", "70,000 a year before tax"])
def test_pay_that_may_not_be_a_months_take_home_is_only_quoted(client, user, remember, value):
    remember("salary", value)
    assert Position(user.pk).standing.income is None
    assert value in client.get("/money/").text


def test_a_card_and_a_fact_about_it_are_one_debt_with_the_later_amount(user, visa, remember):
    visa(3, -3000)
    remember("credit card", "3,200 at 22%")
    assert debts(user) == {"Visa": (3200, 22)}
    Fact.objects.update(stated_at=datetime(2025, 2, 1, tzinfo=UTC))
    assert debts(user) == {"Visa": (3000, 22)}


def test_another_brand_is_another_debt_and_a_total_is_none(user, visa, remember):
    visa(3, -3000)
    remember("amex", "900 at 19%")
    remember("debt", "3,900")
    assert debts(user) == {"Visa": (3000, None), "amex": (900, 19)}


@pytest.mark.parametrize("path", ["/", "/money/"])
def test_a_fact_is_not_shown_with_memory_off_or_once_forgotten(client, user, remember, path):
    fact = remember("car loan", "9,137")
    assert "9,137.00" in client.get(path).text
    memory.set_remembers(user, False)
    assert "9,137" not in client.get(path).text
    memory.set_remembers(user, True)
    forgetting.forget_fact(fact)
    assert "9,137" not in client.get(path).text


def test_the_page_links_each_figure_to_its_rows_or_its_fact(client, checking, remember):
    for month, price in enumerate(["-9.99", "-9.99", "-9.99", "-12.99"], 1):
        checking(month, (f"2025-{month:02}-05", price, "NETFLIX.COM"), groceries=100 * month)
    goal = remember("savings goal", "<b>10,000</b> by 2027")
    page = client.get("/money/", {"month": "2025-02"}).text
    assert "from=2025-02-01&amp;to=2025-02-28&amp;flow=spending&amp;category=groceries" in page
    assert "9.99 USD until 5 Apr 2025" in page
    assert f'#subject-{goal.pk}" dir="auto">&lt;b&gt;10,000' in page


def test_with_nothing_known_the_page_says_how_to_begin(client, user, outsider, checking):
    checking(1)
    client.force_login(outsider)
    page = client.get("/money/", {"month": "x", "currency": "USD"}).text
    assert ("See where your money goes" in page, "3,000" in page) == (True, False)
    assert f'href="{reverse("money")}" aria-current="page"' in page
    assert "Where you stand" not in client.get("/").text


def test_only_the_finance_assistants_home_page_has_figures(client, checking):
    checking(1)
    assert "1,800.00" in client.get("/", {"assistant": "finance"}).text
    assert "1,800.00" not in client.get("/", {"assistant": "expenses"}).text
