"""What approvers and payers do. Of two who act together, the second is told that it has changed."""

from collections.abc import Mapping

from django.contrib.auth.models import User
from django.db import transaction
from django.shortcuts import get_object_or_404

from conversations.errors import Conflict, Refused
from conversations.text import storable

from . import notices, roles, trail
from .models import Claim, Report, Status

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


def decisions_open_to(user: User, claim: Claim | Report) -> list[str]:
    follow = [status for status, earlier in FOLLOWS.items() if earlier == claim.status]
    reports = roles.payable_by(user) if Status.PAID in follow else roles.decidable_by(user)
    report_id = claim.report_id if isinstance(claim, Claim) else claim.pk
    return follow if reports.filter(pk=report_id or 0).exists() else []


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
        raise Conflict(f"The {what} has changed since you opened it. Read it again.")
    if status not in decisions_open_to(user, row):
        raise Conflict(f"The {what} is {row.status}, and that step is not open to you.")
    reason = storable(reason).strip()
    if not reason and status in NEEDS_A_REASON:
        raise Refused(NEEDS_A_REASON[status])
    if len(reason) > REASON_LENGTH:
        raise Refused(f"The reason is over {REASON_LENGTH} characters. Shorten it.")
    return reason


def _tell(report: Report, what: str, status: str, user: User) -> None:
    report.refresh_from_db()
    step = Status(status).label.lower()
    notices.tell([report.owner], report, f"{what} was {step} by {user.get_username()}.")
    if report.status == Status.APPROVED and status != Status.PAID:
        text = f"{report}, of {report.claimant}, is approved and ready to pay."
        notices.tell(roles.payers_of(report), report, text)
