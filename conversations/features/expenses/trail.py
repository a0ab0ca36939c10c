"""The steps of claims. Each is taken under its report's lock, and leaves an entry in the trail."""

from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.http import Http404
from django.utils import timezone

from conversations.models import Conversation

from . import notices, roles
from .models import Claim, Report, Status

# A report has the first of these that one of its claims has.
PRECEDENCE = [
    Status.SUBMITTED,
    Status.RETURNED,
    Status.APPROVED,
    Status.PAID,
    Status.WITHDRAWN,
    Status.REJECTED,
]


def lock(row: Report | Claim) -> None:
    """And reload it. Waits for a tool that writes to a draft, and keeps its chat from expiring."""
    if row.conversation_id:
        Conversation.objects.filter(pk=row.conversation_id).touch()
    if isinstance(row, Claim):
        list(Report.objects.filter(pk=row.report_id or 0).select_for_update(no_key=True))
    table: Any = type(row)
    try:
        row.refresh_from_db(from_queryset=table.objects.select_for_update(no_key=True))
    except table.DoesNotExist:
        raise Http404 from None


@transaction.atomic
def advance(claim: Claim, status: str, user: User, seen: int, note: str, **fields: Any) -> bool:
    """False if the claim has taken another step since the revision that the user saw."""
    unchanged = Claim.objects.filter(pk=claim.pk, status=claim.status, revision=seen)
    before = _recorded(claim) if seen else {"status": claim.status}
    if not unchanged.update(status=status, revision=seen + 1, conversation=None, **fields):
        return False
    claim.refresh_from_db()
    after = _recorded(claim)
    changes = {name: [was, after[name]] for name, was in before.items() if was != after[name]}
    claim.steps.create(status=status, by=user.get_username(), note=note, changes=changes)
    if claim.report:
        settle(claim.report)
    return True


def note_change(claim: Claim, user: User, field: str, was: str, now: str) -> None:
    """Of something beside its fields. A draft is the user's own business."""
    if claim.status != Status.DRAFT:
        changes = {field: [was, now]}
        claim.steps.create(status=claim.status, by=user.get_username(), changes=changes)


def settle(report: Report) -> None:
    """Payers are told here, since withdrawing the last open claim also leaves it approved."""
    was, statuses = report.status, set(report.claims.values_list("status", flat=True))
    report.status = next((each for each in PRECEDENCE if each in statuses), Status.DRAFT)
    report.revision, report.changed_at = report.revision + 1, timezone.now()
    report.save(update_fields=["status", "revision", "changed_at"])
    if report.status == Status.APPROVED != was:
        text = f"{report}, of {report.claimant}, is approved and ready to pay."
        notices.tell(roles.payers_of(report), report, text)


def _recorded(claim: Claim) -> dict[str, str]:
    return {"status": claim.status, **claim.as_card()}
