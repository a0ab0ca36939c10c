from functools import partial

import pytest
from django.contrib.auth.models import Permission, User
from django.http import Http404

from conversations.erasure import purging
from conversations.errors import Conflict, Refused
from conversations.features.expenses import approval, claims, reports, roles
from conversations.features.expenses.models import Claim, ClaimStep, Report, ReportingLine
from conversations.files import store
from conversations.services import files
from tests.features.expenses.conftest import attach, decided, draft, submitted
from tests.support.worker import together


@pytest.fixture
def fallback(policy):
    return policy.approvers.user_set.create(username="fallback")


def who_decides(report):
    """Those who are told of it must be those who may act."""
    may = [user for user in User.objects.all() if approval.decisions_open_to(user, report)]
    assert set(roles.approvers_of(report)) == set(may)
    return may


def test_the_fallback_group_decides_for_those_without_an_active_approver(
    user, outsider, approver, fallback, payer
):
    report = submitted(user)
    assert who_decides(report) == [approver]
    assert who_decides(submitted(outsider)) == [fallback]
    User.objects.filter(pk=approver.pk).update(is_active=False)
    assert list(roles.approvers_of(report)) == [fallback]
    assert approval.decisions_open_to(fallback, report)
    approver.delete()
    assert who_decides(report) == [fallback]


def test_nobody_decides_on_or_pays_their_own(fallback, policy, admin_user):
    policy.payers.user_set.add(fallback)
    report = submitted(fallback)
    assert who_decides(report) == [admin_user]
    with pytest.raises(Refused, match="your own"):
        decided(report, "approved", fallback)
    decided(report, "approved", admin_user)
    with pytest.raises(Http404):
        approval.pay(fallback, {report.pk: report.revision})


def test_an_approver_cannot_pay_and_a_payer_sees_only_what_is_approved(user, approver, payer):
    report = submitted(user)
    assert not roles.overseen_by(payer).exists()
    with pytest.raises(Conflict):
        decided(report, "approved", payer)
    decided(report, "approved", approver)
    with pytest.raises(Conflict):
        decided(report, "paid", approver)
    assert decided(report, "paid", payer).status == "paid"


def test_each_role_is_known_in_one_query(
    user, outsider, approver, fallback, payer, django_assert_num_queries
):
    outsider.user_permissions.add(Permission.objects.get(codename="pay_claim"))
    with django_assert_num_queries(5):
        known = [*map(roles.has_a_role, [user, outsider, approver, fallback, payer])]
    assert known == [False, True, True, True, True]


def outcome(step, *arguments):
    try:
        step(*arguments)
    except Conflict:
        return "told"
    return "done"


@pytest.mark.parametrize("rival", ["report", "line", "withdrawal"])
def test_two_who_click_together_give_one_outcome(transactional_db, user, fallback, policy, rival):
    second = policy.approvers.user_set.create(username="second")
    for _ in range(3):
        report = submitted(user, {}, {"amount": "9"})
        seen, same, line = report.revision, Report.objects.first(), report.claims.first()
        rivals = {
            "report": (approval.decide_report, same, "rejected", second, seen, "No"),
            "line": (approval.decide, line, "rejected", second, 1, "No"),
            "withdrawal": (reports.withdraw, same, seen),
        }
        approve = partial(outcome, approval.decide_report, report, "approved", fallback, seen)
        assert sorted(together(approve, partial(outcome, *rivals[rival]))) == ["done", "told"]
        assert line.steps.count() == 2
        assert ClaimStep.objects.filter(claim__report=report, status="approved").count() in {0, 2}


def test_a_batch_is_paid_whole_or_not_at_all(user, approver, payer):
    first, second = (decided(submitted(user), "approved", approver) for _ in range(2))
    batch = {each.pk: each.revision for each in [first, second]}
    decided(second, "paid", payer)
    with pytest.raises(Conflict, match=f"{second} has changed.* was paid by payer"):
        approval.pay(payer, batch)
    assert first.claims.get().status == "approved"


def test_a_rejected_line_is_not_paid_with_its_report(user, approver, payer):
    report = submitted(user, {}, {"amount": "9"})
    approval.decide(report.claims.get(amount=9), "rejected", approver, 1, "Private")
    decided(decided(report, "approved", approver), "paid", payer)
    assert dict(report.claims.values_list("amount", "status")) == {128: "paid", 9: "rejected"}
    assert [*map(str, reports.at_stake(report))] == ["128.00 CNY"]


def test_payers_are_told_when_withdrawing_leaves_only_approved_claims(user, approver, payer):
    report = submitted(user, {}, {"amount": "9"})
    approval.decide(report.claims.get(amount=128), "approved", approver, 1)
    assert not payer.notices.exists()
    claims.withdraw(report.claims.get(amount=9), 1)
    assert "ready to pay" in payer.notices.get(report=report).text


def test_a_submitted_report_cannot_change(user, approver):
    report = reports.begin(user)
    claim = draft(report)
    receipt = attach(claim)
    reports.submit(report)
    for change in [
        partial(claims.save_draft, claim, {"amount": "999"}),
        partial(claims.discard, claim),
        partial(claims.take_out, claim),
        partial(files.remove, receipt.file),
        partial(reports.add_draft, report),
        partial(reports.rename, report, "Other"),
        partial(reports.discard, report),
        partial(reports.submit, report),
    ]:
        with pytest.raises(Conflict):
            change()


def test_what_is_withdrawn_and_changed_needs_a_fresh_look(user, approver):
    report = submitted(user)
    seen = report.revision
    reports.withdraw(report, seen)
    shown = reports.fingerprint(reports.to_submit(report))
    claims.save_draft(report.claims.get(), {"amount": "999"})
    with pytest.raises(Conflict):
        reports.submit(report, shown)
    reports.submit(report)
    with pytest.raises(Conflict, match="was submitted by owner"):
        approval.decide_report(report, "approved", approver, seen)


def test_the_trail_says_who_changed_what_and_is_only_added_to(user, approver):
    report = decided(submitted(user, title="Fair"), "returned", approver)
    claim = report.claims.get()
    claims.save_draft(claim, {"amount": "120"})
    reports.rename(report, "Trade fair")
    reports.submit(report)
    assert list(claim.steps.values_list("by", "changes")) == [
        ("owner", {"status": ["draft", "submitted"]}),
        ("approver", {"status": ["submitted", "returned"]}),
        ("owner", {"report title": ["Fair", "Trade fair"]}),
        ("owner", {"status": ["returned", "submitted"], "amount": ["128.00", "120.00"]}),
    ]
    step = claim.steps.first()
    for change in [step.delete, claim.steps.all().delete, partial(claim.steps.update, by="x")]:
        with pytest.raises(TypeError):
            change()


def test_records_and_their_receipts_outlive_both_accounts(user, approver, payer):
    report = submitted(user, {}, {"amount": "9"}, title="Fair")
    kept, refused = report.claims.order_by("pk")
    attach(kept, b"Kept"), attach(refused, b"Refused"), attach(draft(reports.begin(user)))
    approval.decide(refused, "rejected", approver, 1, "No")
    decided(report, "approved", approver)
    purging.delete_accounts([user, approver])

    report = decided(Report.objects.get(), "paid", payer)
    claim = Claim.objects.get()
    assert (report.title, report.claimant, report.status) == ("Fair", "owner", "paid")
    assert [step.by for step in claim.steps.all()] == ["owner", "approver", "payer"]
    assert store.bytes_of(claim.receipts.get().file) == b"Kept"
    assert not ReportingLine.objects.exists()
