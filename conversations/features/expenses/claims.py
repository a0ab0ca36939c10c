"""What becomes of a claim: drafted, held against the policy, submitted, withdrawn and decided."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.http import Http404
from django.shortcuts import get_object_or_404

from conversations import locks
from conversations.erasure import derived
from conversations.errors import Conflict, Refused
from conversations.finance.currencies import DECIMALS
from conversations.finance.money import Money
from conversations.models import Conversation
from conversations.text import storable

from . import entries
from .models import Claim, ClaimQuerySet, ExpenseLimit, ExpensePolicy, Status

# For each decision: the status that it follows, and the permission that it needs.
DECISIONS: dict[str, tuple[str, str]] = {
    Status.APPROVED: (Status.SUBMITTED, "conversations.decide_claim"),
    Status.REJECTED: (Status.SUBMITTED, "conversations.decide_claim"),
    Status.PAID: (Status.APPROVED, "conversations.pay_claim"),
}
REASON_LENGTH = 500
ALREADY_SUBMITTED = "This claim has already been submitted. Reload the page to see it."


@dataclass(frozen=True)
class Review:
    missing: list[str]
    objections: dict[str, str]
    """By field. Like a missing field, and unlike the warning, they stop a submission."""
    warning: str

    @property
    def passes(self) -> bool:
        return not self.missing and not self.objections


def review(claim: Claim, today: date, unclear: dict[str, str] | None = None) -> Review:
    policy = ExpensePolicy.current()
    objections = dict(_objections(claim, policy, today)) | (unclear or {})
    missing = [name for name in Claim.FIELDS if not getattr(claim, name) and name not in objections]
    return Review(missing, objections, duplicate_warning(claim, policy))


def duplicate_warning(claim: Claim, policy: ExpensePolicy) -> str:
    if not (policy.warns_of_duplicates and claim.amount and claim.date):
        return ""
    others = Claim.objects.on_record().filter(owner=claim.owner_id).exclude(pk=claim.pk)
    if not claim.owner_id:
        others = others.filter(owner_name=claim.owner_name)
    twin = others.filter(date=claim.date, amount=claim.amount, currency=claim.currency).first()
    return f"{twin} has the same date and amount, so this may be a duplicate." if twin else ""


def _objections(claim: Claim, policy: ExpensePolicy, today: date) -> Iterator[tuple[str, str]]:
    if claim.amount and claim.currency:
        places = DECIMALS.get(claim.currency, Claim.DECIMAL_PLACES)
        if claim.amount != round(claim.amount, places):
            yield "amount", f"{claim.currency} has {places} decimals. Write what you paid."
        limits = ExpenseLimit.objects.filter(category=claim.category, currency=claim.currency)
        if limit := limits.filter(amount__lt=claim.amount).first():
            yield "amount", f"The limit for {claim.category} is {limit}. Claim at most that."
    if claim.date:
        if claim.date > today and not policy.allows_future_dates:
            yield "date", "The date is in the future. Claim the expense once you have paid it."
        if ((_first_submitted(claim) or today) - claim.date).days > policy.max_age_days:
            yield "date", f"The expense is over {policy.max_age_days} days old. Check the date."


def _first_submitted(claim: Claim) -> date | None:
    """The time that an approver took does not count against a mended claim."""
    if not claim.revision or not (first := claim.steps.first()):
        return None
    return claim.profile.day_of(first.at)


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


@transaction.atomic
def open_draft(conversation: Conversation) -> Claim:
    if not locks.on_conversation(conversation):
        raise Http404
    return Claim.objects.get_or_create(conversation=conversation, owner_id=conversation.owner_id)[0]


@transaction.atomic
def save_draft(claim: Claim, written: Mapping[str, str]) -> Review:
    _lock(claim)
    if not claim.is_editable:
        raise Conflict(ALREADY_SUBMITTED)
    entries.type_in(claim, written, claim.profile.today())
    return review_of(claim)


def review_of(claim: Claim) -> Review:
    """Of the card, which can differ from a filed claim that is being mended."""
    on_card = entries.on_card(claim)
    filled = entries.filled(claim, on_card)
    return review(filled, claim.profile.today(), entries.problems(on_card))


@transaction.atomic
def discard(claim: Claim) -> None:
    _lock(claim)
    if not claim.conversation_id:
        raise Conflict(ALREADY_SUBMITTED)
    derived.drop_notes(claim.conversation_id)
    claim.delete()


@transaction.atomic
def submit(claim: Claim, written: Mapping[str, str], seen: int) -> Review:
    """Submit the fields as the user saw them, if their review passes."""
    outcome = save_draft(claim, {name: written.get(name, "") for name in Claim.FIELDS})
    if outcome.passes:
        filled, owner = entries.filled(claim, entries.on_card(claim)), _owner(claim)
        fields = {name: getattr(filled, name) for name in Claim.FIELDS} | {
            "owner_name": owner.get_username(),
            "drafted_in": claim.conversation_id or claim.drafted_in_id,
        }
        note = describe(filled)
        if not advance(claim, Status.SUBMITTED, owner, seen, note, **fields):
            raise Conflict(ALREADY_SUBMITTED)
        claim.entries.all().delete()
    return outcome


def withdraw(claim: Claim, seen: int) -> None:
    if claim.status != Status.SUBMITTED:
        raise Conflict(f"The claim is {claim.status}. Only a submitted one can be withdrawn.")
    if not advance(claim, Status.WITHDRAWN, _owner(claim), seen, ""):
        raise Conflict("The claim has changed since you opened it. Reload the page.")


def decide(claim: Claim, status: str, user: User, seen: int, reason: str = "") -> None:
    if user.pk == claim.owner_id:
        raise Refused("This is your own claim. Ask someone else to decide on it.")
    if status not in decisions_open_to(user, claim):
        raise Conflict(f"The claim is {claim.status}, and that step is not open to you.")
    reason = storable(reason).strip()
    if status == Status.REJECTED and not reason:
        raise Refused("A rejection needs a reason. Say what to mend.")
    if len(reason) > REASON_LENGTH:
        raise Refused(f"The reason is over {REASON_LENGTH} characters. Shorten it.")
    if not advance(claim, status, user, seen, reason):
        raise Conflict("The claim has changed since you opened it. Read it again.")


def totals(claims: ClaimQuerySet) -> dict[str, list[Money]]:
    """For each status, one sum per currency. Added here, since SQLite would add floats."""
    sums: dict[str, dict[str, Decimal]] = defaultdict(lambda: defaultdict(Decimal))
    for status, currency, amount in claims.filed().values_list("status", "currency", "amount"):
        sums[status][currency] += amount or 0
    return {
        status.label: [Money(amount, currency) for currency, amount in sorted(sums[status].items())]
        for status in Status
        if status in sums
    }


def _owner(claim: Claim) -> User:
    if claim.owner is None:
        raise Http404
    return claim.owner


def _lock(claim: Claim) -> None:
    """Waits for a tool that is writing to the draft, and keeps its conversation from expiring."""
    if claim.conversation_id:
        Conversation.objects.filter(pk=claim.conversation_id).touch()
    try:
        claim.refresh_from_db(from_queryset=Claim.objects.select_for_update(no_key=True))
    except Claim.DoesNotExist:
        raise Http404 from None


def owned(user: User, claim_id: int) -> Claim:
    return get_object_or_404(Claim, owner=user, pk=claim_id)
