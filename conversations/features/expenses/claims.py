"""What a claimant does with one claim: draft it, and submit, withdraw or discard it."""

from collections.abc import Mapping

from django.contrib.auth.models import User
from django.db import transaction
from django.shortcuts import get_object_or_404

from conversations.erasure import derived
from conversations.errors import Conflict
from conversations.finance.money import Money
from conversations.models import Conversation

from . import entries, notices, reports, roles, trail
from .checks import Review
from .models import Claim, ClaimQuerySet, Status

ALREADY_SUBMITTED = "This claim has already been submitted. Reload the page to see it."


def owned(user: User, claim_id: int) -> Claim:
    return get_object_or_404(Claim, owner=user, pk=claim_id)


@transaction.atomic
def open_draft(conversation: Conversation) -> Claim:
    """Its latest, or a new one."""
    report = reports.open_for(conversation.owner, conversation)
    return report.claims.first() or reports.add_draft(report)


@transaction.atomic
def save_draft(claim: Claim, written: Mapping[str, str]) -> Review:
    trail.lock(claim)
    if not claim.is_editable:
        raise Conflict(ALREADY_SUBMITTED)
    entries.type_in(claim, written, claim.profile.today())
    return reports.review_of(claim)


@transaction.atomic
def discard(claim: Claim) -> None:
    trail.lock(claim)
    if claim.status != Status.DRAFT:
        raise Conflict(ALREADY_SUBMITTED)
    if claim.conversation_id:
        derived.drop_notes(claim.conversation_id)
    claim.delete()


@transaction.atomic
def take_out(claim: Claim) -> None:
    """Of a report that is being mended. It stays on file, in a report of its own."""
    trail.lock(claim)
    if claim.status not in {Status.RETURNED, Status.WITHDRAWN}:
        raise Conflict("Only a claim that was sent back or withdrawn can be taken out.")
    reports.set_apart(claim)
    if claim.status == Status.RETURNED:
        trail.advance(claim, Status.WITHDRAWN, reports.owner_of(claim), claim.revision, "")


@transaction.atomic
def submit(claim: Claim, written: Mapping[str, str], seen: int) -> Review:
    """This claim alone, with its fields as the user saw them, if their review passes."""
    outcome = save_draft(claim, dict.fromkeys(Claim.FIELDS, "") | dict(written))
    if outcome.passes:
        if claim.revision != seen:
            raise Conflict(ALREADY_SUBMITTED)
        reports.file(reports.set_apart(claim), {claim: outcome})
    return outcome


@transaction.atomic
def withdraw(claim: Claim, seen: int) -> None:
    """This claim alone, which leaves its report."""
    trail.lock(claim)
    if claim.status != Status.SUBMITTED:
        raise Conflict(f"The claim is {claim.status}. Only a submitted one can be withdrawn.")
    if claim.revision != seen:
        raise Conflict("The claim has changed since you opened it. Reload the page.")
    report = reports.set_apart(claim)
    trail.advance(claim, Status.WITHDRAWN, reports.owner_of(claim), seen, "")
    notices.tell(roles.approvers_of(report), report, f"{claim.claimant} has withdrawn {claim}.")


def totals(claims: ClaimQuerySet) -> dict[str, list[Money]]:
    """For each status, one sum per currency. Added here, since SQLite would add floats."""
    filed = list(claims.filed())
    sums = {s.label: reports.total(each for each in filed if each.status == s) for s in Status}
    return {label: money for label, money in sums.items() if money}
