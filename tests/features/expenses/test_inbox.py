import csv
import io
from html import unescape
from zipfile import ZipFile

import pytest
from django.test import Client
from django.urls import reverse

from conversations.features.expenses import approval, claims, export, reports
from conversations.features.expenses.models import Claim
from tests.features.expenses.conftest import attach, decided, draft, submitted
from tests.transfer.conftest import body_of

INBOX = "/inbox/"


def browser_of(user):
    client = Client()
    client.force_login(user)
    return client


def page_of(report):
    return reverse("review_report", args=[report.pk])


def decide(user, report, decision, **more):
    data = {"decision": decision, "revision": report.revision} | more
    return browser_of(user).post(page_of(report), data, follow=True)


def listed(user):
    context = browser_of(user).get(INBOX).context
    return [list(context[name]) for name in ["waiting", "to_pay", "page"]]


def rows_of(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))


def test_a_report_passes_from_one_inbox_to_the_next(user, outsider, approver, payer):
    report = submitted(user)
    assert (listed(approver), listed(payer)) == ([[report], [], []], [[], [], []])
    assert f"{report} was approved." in decide(approver, report, "approved").text
    assert (listed(approver), listed(payer)) == ([[], [], [report]], [[], [report], []])
    report.refresh_from_db()
    batch = {"report": [f"{report.pk}:{report.revision}"], "reference": "Run 7"}
    assert f'value="{batch["report"][0]}"' in browser_of(payer).get(INBOX).text
    assert "1 report was marked" in browser_of(payer).post(INBOX, batch, follow=True).text
    assert listed(payer) == [[], [], [report]]
    assert report.claims.get().steps.last().note == "Run 7"
    for other in [user, outsider]:
        assert listed(other) == [[], [], []]
        assert browser_of(other).get(page_of(report)).status_code == 404


def test_the_approver_sees_what_is_filed_and_never_a_draft(user, approver, policy):
    policy.on_breach, policy.currency = "ask", "EUR"
    policy.save()
    policy.limits.create(category="transport", currency="EUR", amount=10)
    line = {"exchange_rate": "0.125", "reason": "<b>No trains</b>"}
    twin, report = submitted(user, line).claims.get(), submitted(user, line)
    receipt = attach(report.claims.get())
    page = browser_of(approver).get(page_of(report)).text
    for words in [
        "16.00 EUR",
        "at 0.125 EUR for 1 CNY",
        "limit for transport is 10.00 EUR",
        "&lt;b&gt;No trains",
        f"{twin} has the same date",
        reverse("receipt_preview", args=[receipt.pk]),
    ]:
        assert words in page

    decided(report, "returned", approver)
    claims.save_draft(receipt.claim, {"purpose": "Cab"})
    draft(report, purpose="Tram", amount="7", exchange_rate="0.125")
    pages = "".join(browser_of(approver).get(path).text for path in [INBOX, page_of(report)])
    assert not any(words in pages for words in ["Cab", "Tram", "16.88", "2 claims"])

    reports.submit(report)
    lines = browser_of(approver).get(page_of(report)).context["lines"]
    assert [(line.changes, line.is_new) for line in lines] == [
        ([("purpose", "Taxi to the airport", "Cab")], False),
        ([], True),
    ]


def test_one_line_is_rejected_with_a_reason(user, approver):
    report = submitted(user, {}, {"amount": "9"})
    line = {"claim": report.claims.get(amount=9).pk, "revision": 1}
    assert "needs a reason" in decide(approver, report, "rejected", **line, comment=" ").text
    decide(approver, report, "rejected", **line, comment="Private")
    assert dict(report.claims.values_list("amount", "status")) == {128: "submitted", 9: "rejected"}
    elsewhere = submitted(user).claims.get().pk
    assert decide(approver, report, "approved", claim=elsewhere, revision=1).status_code == 404


def test_a_stale_click_says_what_happened_and_keeps_the_comment(user, approver, admin_user):
    report = submitted(user, {}, {"amount": "9"})
    approval.decide(report.claims.first(), "rejected", admin_user, 1, "No")
    answer = decide(approver, report, "returned", comment="Which client?")
    assert answer.status_code == 409
    assert "was rejected by admin" in answer.text
    assert "Which client?</textarea>" in answer.text

    stale = report.revision
    decided(report, "approved", admin_user)
    answer = decide(approver, report, "returned", comment="Which client?", revision=stale)
    assert "was approved by admin" in answer.text
    assert "Which client?</q>" in answer.text


@pytest.mark.parametrize(
    ("ticks", "why"), [([], "No report is chosen"), (["x"], "not valid"), (["{}:1"], "has changed")]
)
def test_a_batch_that_fails_keeps_its_reference(user, approver, payer, ticks, why):
    report = decided(submitted(user), "approved", approver)
    batch = {"report": [tick.format(report.pk) for tick in ticks], "reference": "Run 7"}
    page = browser_of(payer).post(INBOX, batch).text
    assert why in page
    assert 'value="Run 7"' in page
    assert report.claims.get().status == "approved"


def test_the_sidebar_counts_notices_until_they_are_marked_seen(user, approver):
    client = browser_of(user)
    assert INBOX not in client.get("/").text
    assert INBOX in browser_of(approver).get("/").text
    first = decided(submitted(user), "returned", approver)
    assert f"{first} was sent back by approver." in unescape(client.get(INBOX).text)
    assert "1 new" in client.get("/").text
    shown = user.notices.get().pk
    second = decided(submitted(user), "approved", approver)
    client.post(reverse("mark_notices_seen"), {"up_to": shown})
    assert user.notices.get(is_seen=False).report == second
    assert not approver.notices.filter(is_seen=False).exists()


def test_the_table_keeps_its_columns_and_names_the_receipts_in_the_zip(
    user, outsider, approver, payer, today
):
    line = {"merchant": "@Cab", "charged": "16.45 EUR"}
    report = decided(submitted(user, line, title="=1+1"), "returned", approver)
    attach(report.claims.get(), b"Photo", "../taxi.jpg")
    reports.submit(report)
    decided(decided(report, "approved", approver), "paid", payer, "-7")
    attach(submitted(outsider).claims.get()), attach(draft(reports.begin(user)))

    for overseer in [approver, payer]:
        table = browser_of(overseer).get(reverse("export_overseen")).content
        archive = ZipFile(io.BytesIO(body_of(browser_of(overseer).get("/inbox/claims.zip"))))
        [row] = rows_of(table)
        assert archive.namelist() == ["claims.csv", row["receipts"]]
        assert [*map(archive.read, archive.namelist())] == [table, b"Photo"]
    assert " ".join(list(row)[:8]) == "claim claimant status category amount currency date purpose"
    assert row["receipts"].count("/") == 1
    assert (
        row.items()
        >= {
            "report_title": "'=1+1",
            "merchant": "'@Cab",
            "approver": "approver",
            **dict.fromkeys(["submitted", "approved", "paid"], str(today)),
            "payer": "payer",
            "payment_reference": "'-7",
            "amount": "128.00",
            "repaid_amount": "16.45",
            "repaid_currency": "EUR",
        }.items()
    )


def test_the_table_takes_no_query_per_row(user, django_assert_num_queries):
    for claim in submitted(user, *[{}] * 4).claims.all():
        attach(claim)
    with django_assert_num_queries(3):
        assert len(rows_of(export.download(Claim.objects.all()).content)) == 4
