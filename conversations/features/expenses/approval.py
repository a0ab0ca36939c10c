"""What approvers and payers do. Of two who act together, the second is told that it has changed."""

from collections.abc import Mapping

from django.contrib.auth.models import User
from django.db import transaction
from django.shortcuts import get_object_or_404

from conversations.errors import Conflict, Refused
from conversations.text import storable

from . import notices, roles, trail
from .models import Claim, ClaimQuerySet, ClaimStep, Report, Status

# The status that each decision follows.
FOLLOWS: dict[str, str] = {
    Status.APPROVED: Status.SUBMITTED,
    Status.RETURNED: Status.SUBMITTED,
    Status.REJECTED: Status.SUBMITTED,
    Status.PAID: Status.APPROVED,
}
NEEDS_A_REASON: dict[str, str] = {
    Status.REJECTED: "A rejection needs a reason. Say what to mend.",
    Status.RETURNED: "Sending it back needs a comment. Say what to mend.",
}
REASON_LENGTH = 500


def overseen(user: User, report_id: int) -> Report:
    return get_object_or_404(roles.overseen_by(user), pk=report_id)


def overseen_claims(user: User) -> ClaimQuerySet:
    return Claim.objects.filed().filter(report__in=roles.overseen_by(user))


def decisions_open_to(user: User, claim: Claim | Report) -> list[str]:
    follow = [status for status, earlier in FOLLOWS.items() if earlier == claim.status]
    reports = roles.payable_by(user) if Status.PAID in follow else roles.decidable_by(user)
    return follow if reports.filter(pk=_report_id(claim)).exists() else []


@transaction.atomic
def decide(claim: Claim, status: str, user: User, seen: int, reason: str = "") -> None:
    """On one line of a report."""
    reason = _admit(claim, status, user, seen, reason)
    trail.advance(claim, status, user, seen, reason)
    if claim.report:
        _tell(claim.report, f"{claim} of {claim.report}", status, user)


@transaction.atomic
def decide_report(report: Report, status: str, user: User, seen: int, reason: str = "") -> None:
    """On all of its lines that still wait for this decision."""
    reason = _admit(report, status, user, seen, reason)
    for claim in report.claims.filter(status=FOLLOWS[status]):
        trail.advance(claim, status, user, claim.revision, reason)
    _tell(report, str(report), status, user)


@transaction.atomic
def pay(user: User, seen: Mapping[int, int], reference: str = "") -> None:
    """A batch, all or none. `seen` has the revision of each report, by its id."""
    if not seen:
        raise Refused("No report is chosen. Tick those that you have paid.")
    for report_id in sorted(seen):
        decide_report(overseen(user, report_id), Status.PAID, user, seen[report_id], reference)


def _admit(row: Claim | Report, status: str, user: User, seen: int, reason: str) -> str:
    """Locks the row, and returns the reason as it is to be stored."""
    what = "claim" if isinstance(row, Claim) else "report"
    if user.pk == row.owner_id:
        raise Refused(f"This is your own {what}. Ask someone else to decide on it.")
    trail.lock(row)
    if row.revision != seen:
        raise Conflict(f"{row} has changed since you opened it. {_latest(row)} Read it again.")
    if status not in decisions_open_to(user, row):
        state = row.get_status_display().lower()
        raise Conflict(f"The {what} is {state}, and that step is not open to you.")
    reason = storable(reason).strip()
    if not reason and status in NEEDS_A_REASON:
        raise Refused(NEEDS_A_REASON[status])
    if len(reason) > REASON_LENGTH:
        raise Refused(f"The reason is over {REASON_LENGTH} characters. Shorten it.")
    user.notices.filter(report=_report_id(row)).update(is_seen=True)
    return reason


def _report_id(row: Claim | Report) -> int:
    return (row.report_id or 0) if isinstance(row, Claim) else row.pk


def _latest(row: Claim | Report) -> str:
    claims = [row] if isinstance(row, Claim) else row.claims.all()
    if not (step := ClaimStep.objects.filter(claim__in=claims, changes__has_key="status").last()):
        return f"It is {row.get_status_display().lower()}."
    return f"{step.claim} was {step.get_status_display().lower()} by {step.by}."


def _tell(report: Report, what: str, status: str, user: User) -> None:
    report.refresh_from_db()
    step = Status(status).label.lower()
    notices.tell([report.owner], report, f"{what} was {step} by {user.get_username()}.")
