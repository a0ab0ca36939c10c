from hashlib import sha256

import pytest
from django.contrib.auth.models import Group, User
from django.core.files.base import ContentFile

from conversations.features.expenses import approval, claims, reports
from conversations.features.expenses.models import ExpensePolicy, ReportingLine
from conversations.files import store
from conversations.models import Profile
from conversations.services import conversations

TAXI = {
    "category": "transport",
    "amount": "128",
    "currency": "RMB",
    "date": "yesterday",
    "purpose": "Taxi to the airport",
}


@pytest.fixture
def conversation(user, model):
    model.capabilities.append("tools")
    return conversations.start(user, "expenses")


@pytest.fixture
def today(user):
    return Profile.of(user.pk).today()


@pytest.fixture
def file(conversation):
    """Submit a claim, which is for a taxi unless told otherwise."""

    def file(**fields):
        claim = claims.open_draft(conversation)
        assert claims.submit(claim, TAXI | fields, 0).passes
        return claim

    return file


@pytest.fixture
def policy(db):
    """With both groups, and no limits."""
    policy = ExpensePolicy.current()
    for role in ["approvers", "payers"]:
        setattr(policy, role, Group.objects.get_or_create(name=f"Expense {role}")[0])
    policy.save()
    policy.limits.all().delete()
    return policy


@pytest.fixture
def approver(user):
    """The user's own. Like the payer, not staff."""
    approver = User.objects.create_user("approver", "approver@example.org")
    ReportingLine.objects.create(employee=user, approver=approver)
    return approver


@pytest.fixture
def payer(policy):
    return policy.payers.user_set.create(username="payer")


def draft(report, **fields):
    claim = reports.add_draft(report)
    claims.save_draft(claim, TAXI | fields)
    return claim


def submitted(user, *lines, title=""):
    """A report with a claim for each line, which says how it differs from the taxi."""
    report = reports.begin(user, title)
    for fields in lines or [{}]:
        draft(report, **fields)
    assert reports.submit(report) == {}
    return report


def decided(report, status, by, comment="As agreed"):
    report.refresh_from_db()
    approval.decide_report(report, status, by, report.revision, comment)
    return report


def attach(claim, data=b"A photo", name="taxi.jpg", likeness=""):
    """A receipt as its reader leaves it, without the seconds that a scan takes."""
    file = store.put(ContentFile(data, name))
    file.owner, file.kind, file.state = claim.owner, "receipt", "done"
    file.save()
    digest = sha256(data).hexdigest()
    return claim.receipts.create(file=file, digest=digest, likeness=likeness, preview=data)
