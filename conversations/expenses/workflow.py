"""The steps of a claim, and who may take them."""

from typing import Any

from django.contrib.auth.models import User
from django.db import transaction

from conversations.models.claim import Claim, Status

# For each decision: the status that it follows, and the permission that it needs.
DECISIONS: dict[str, tuple[str, str]] = {
    Status.APPROVED: (Status.SUBMITTED, "conversations.decide_claim"),
    Status.REJECTED: (Status.SUBMITTED, "conversations.decide_claim"),
    Status.PAID: (Status.APPROVED, "conversations.pay_claim"),
}


def decisions_open_to(user: User, claim: Claim) -> list[str]:
    if not user.is_staff or user.pk == claim.owner_id:
        return []
    return [
        status
        for status, (follows, permission) in DECISIONS.items()
        if claim.status == follows and user.has_perm(permission)
    ]


@transaction.atomic
def advance(claim: Claim, status: str, user: User, seen: int, note: str, **fields: Any) -> bool:
    """False if the claim has taken another step since the revision that the user saw."""
    unchanged = Claim.objects.filter(pk=claim.pk, status=claim.status, revision=seen)
    if not unchanged.update(status=status, revision=seen + 1, conversation=None, **fields):
        return False
    claim.steps.create(status=status, by=user.get_username(), note=note)
    claim.refresh_from_db()
    return True


def describe(claim: Claim) -> str:
    return "; ".join(f"{name}: {text}" for name, text in claim.as_text().items() if text)
