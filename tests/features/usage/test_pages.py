from datetime import timedelta

import pytest
from django.contrib.auth.models import Group, User
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils.html import strip_tags

from conversations.features.usage.models import GroupAllowance, UserAllowance, today

PAGE = "/admin/usage/dailyuse/"


def words(html):
    return " ".join(strip_tags(html.replace("<", " <")).split())


def add_use(user, days_ago, prompt_tokens, reply_tokens):
    user.daily_use.create(
        day=today() - timedelta(days_ago), prompt_tokens=prompt_tokens, reply_tokens=reply_tokens
    )


@pytest.fixture
def sales(user, outsider):
    sales = user.groups.create(name="Sales")
    user.groups.create(name="Payers")
    GroupAllowance.objects.create(group=sales, tokens=1000)
    add_use(user, 0, 1000, 200)
    add_use(user, 29, 30, 4)
    add_use(user, 30, 50_000, 0)
    add_use(outsider, 0, 7, 1)
    return sales


def test_admin_sums_by_user_group_and_day(staff_with, sales):
    page = words(staff_with("view_dailyuse").get(PAGE).text)

    assert "owner Group Sales 1,000 Used up: 1,200 1,030 204 1,234" in page
    assert "outsider The default No limit 8 7 1 8" in page
    assert "Payers 1 Not set 1,030 204 1,234 Sales 1 1,000 1,030 204 1,234 In no group 1" in page
    assert f"{today():%b %Y} 1,007 201 1,208" in page
    assert "All these days 1,037 205 1,242" in page


def test_admin_narrows_by_group_user_and_period(admin_client, sales):
    def total(**query):
        return admin_client.get(PAGE, query).context["total"]["total"]

    assert total(group=sales.pk) == 1234
    assert total(user="Outsider") == 8
    assert total(since="2000-01-01", until=today() - timedelta(1), page="x") == 50_034


@pytest.mark.parametrize(
    ("query", "error"),
    [
        ({"since": "soon"}, "Enter a valid date"),
        ({"until": "2000-01-01"}, "ends before it begins"),
        ({"user": "nobody"}, "no user of that name"),
        ({"group": "9" * 30}, "Select a valid choice"),
    ],
)
def test_a_bad_selection_is_explained(admin_client, query, error):
    assert error in admin_client.get(PAGE, query).text


def test_the_page_and_the_allowances_have_their_own_permissions(staff_with, sales):
    assert staff_with("view_conversation", "view_user").get(PAGE).status_code == 403
    reader = staff_with("view_dailyuse")
    assert PAGE in reader.get("/admin/").text
    assert reader.get("/admin/usage/userallowance/add/").status_code == 403


def test_an_admin_sets_an_allowance(admin_client, user):
    def add(tokens):
        return admin_client.post(
            "/admin/usage/userallowance/add/", {"user": user.pk, "tokens": tokens}
        )

    assert [add(tokens).status_code for tokens in [-1, 10**30, 500, 600]] == [200, 200, 302, 200]
    assert UserAllowance.objects.get().tokens == 500


def test_the_page_makes_the_same_queries_for_any_number_of_users(admin_client, sales):
    def queries():
        with CaptureQueriesContext(connection) as made:
            page = admin_client.get(PAGE)
        return len(made), len(page.context["users"])

    queries()
    few, _ = queries()
    for number in range(60):
        member = User.objects.create(username=f"member{number}")
        member.groups.add(sales, Group.objects.create(name=f"Team {number}"))
        add_use(member, number % 30, 1, 1)

    assert queries() == (few, 50)
    assert len(admin_client.get(PAGE, {"page": 2}).context["users"]) == 12


def test_users_see_their_own_use_in_their_settings(client, user, outsider, sales):
    def settings_of(person):
        client.force_login(person)
        return words(client.get(reverse("settings")).text)

    assert "used 1,200 of your 1,000 tokens" in settings_of(user)
    assert "1,234 in the last 30 days" in settings_of(user)
    assert "used 8 tokens today, and have no daily limit" in settings_of(outsider)
