import re

import pytest
from django.urls import reverse

from conversations.erasure import forgetting
from conversations.features.expenses import approval, claims, reports
from conversations.features.expenses.feature import FEATURE
from conversations.features.expenses.models import (
    ExpensePolicy,
    ExpenseRate,
    ReportingLine,
)
from tests.features.expenses.conftest import TAXI


@pytest.fixture
def client(client, user):
    client.force_login(user)
    return client


@pytest.fixture
def report(user, conversation):
    report = reports.open_for(user, conversation)
    for purpose in ["Taxi there", "Taxi back"]:
        claims.save_draft(reports.add_draft(report), TAXI | {"purpose": purpose})
    return report


@pytest.fixture
def policy(db):
    policy = ExpensePolicy.current()
    policy.save()
    return policy


def post(client, route, row, **data):
    return client.post(reverse(route, args=[row.pk]), data)


def submit(client, report):
    seen = client.get(report.get_absolute_url()).context["seen"]
    return post(client, "submit_report", report, seen=seen)


def test_only_what_was_shown_is_submitted(client, conversation, report):
    page = client.get(conversation.get_absolute_url())
    assert "256.00 CNY" in page.text
    answer = post(client, "save_claim", report.claims.first(), amount="2")
    saved = dict(re.findall(r'data-(seen|before)="(\w*)"', answer.text))
    assert f'data-seen="{saved["before"]}"' in page.text
    assert saved["before"] != saved["seen"]
    assert post(client, "submit_report", report, seen=saved["before"]).status_code == 409
    assert post(client, "submit_report", report).status_code == 409
    post(client, "submit_report", report, seen=saved["seen"])
    assert report.claims.filed().count() == 2
    assert "Taxi there and 1 more" in client.get(conversation.get_absolute_url()).text


def test_a_breach_asks_for_its_reason(client, report, policy):
    ExpensePolicy.objects.update(on_breach="ask")
    policy.limits.update_or_create(category="transport", currency="CNY", defaults={"amount": 100})
    assert "Still needed: reason" in submit(client, report).text
    for claim in report.claims.all():
        post(client, "save_claim", claim, reason="No trains")
    submit(client, report)
    assert report.claims.filed().count() == 2


def test_mileage_is_offered_and_priced(client, report, policy):
    ExpenseRate.objects.create(policy=policy, name="Car", unit="km", price="0.3", currency="EUR")
    answer = post(client, "save_claim", report.claims.first(), rate="Car", quantity="100")
    assert '<option value="Car" selected>' in answer.text
    assert "128.00 CNY + 30.00 EUR" in answer.text


def test_a_report_is_sent_back_mended_and_submitted_again(client, user, outsider, report):
    ReportingLine.objects.create(employee=user, approver=outsider)
    submit(client, report)
    assert f"waits for {outsider} to approve" in client.get(report.get_absolute_url()).text
    report.refresh_from_db()
    approval.decide_report(report, "returned", outsider, report.revision, "Too <dear>")
    assert "Too &lt;dear&gt;" in client.get(report.get_absolute_url()).text
    back, there = report.claims.all()
    post(client, "take_out_claim", back)
    post(client, "save_claim", there, amount="90")
    submit(client, report)
    page = client.get(report.get_absolute_url()).text
    assert "Amount: from <bdi>128.00</bdi> to <bdi>90.00</bdi>" in page
    assert report.claims.get().status == "submitted"


def test_a_report_is_begun_named_and_discarded_by_hand(client, user):
    client.post(reverse("begin_report"))
    report = user.reports.get()
    post(client, "add_claim", report), post(client, "add_claim", report)
    post(client, "rename_report", report, title="Berlin")
    assert "Berlin" in client.get(reverse("claims")).text
    assert "its 1 draft claim" in client.get(reverse("discard_report", args=[report.pk])).text
    post(client, "discard_report", report)
    assert not user.claims.exists()


def test_anothers_report_is_not_found(client, outsider, report):
    client.force_login(outsider)
    for route in ["report", "report_cards"]:
        assert client.get(reverse(route, args=[report.pk])).status_code == 404
    for route in [
        "add_claim",
        "rename_report",
        "submit_report",
        "withdraw_report",
        "discard_report",
    ]:
        assert post(client, route, report).status_code == 404


def test_each_draft_is_in_the_conversations_text(conversation, report):
    reports.rename(report, "Berlin")
    there, back = FEATURE.as_text(conversation)
    assert {"Purpose: Taxi there", "Report: Berlin"} <= set(there.lines)
    assert "Purpose: Taxi back" in back.lines


def test_forgetting_a_value_takes_it_from_a_drafts_title(user, conversation, report):
    fact = user.facts.create(
        assistant=conversation.assistant, subject="client", value="Zenith Holdings"
    )
    reports.rename(report, "Visit to Zenith Holdings")
    forgetting.forget_fact(fact)
    report.refresh_from_db()
    assert (report.title, report.claims.count()) == ("", 2)
