"""What people do with claims: draft, submit, withdraw and decide."""

from collections import defaultdict
from collections.abc import Mapping
from decimal import Decimal

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404

from conversations.expenses import checks, entries, workflow
from conversations.finance.money import Money
from conversations.models import Claim, Conversation, Receipt
from conversations.models.claim import ClaimQuerySet, Status
from conversations.recall import forgetting
from conversations.services.errors import Conflict, Refused
from conversations.text import storable

REASON_LENGTH = 500
ALREADY_SUBMITTED = "This claim has already been submitted. Reload the page to see it."


@transaction.atomic
def open_draft(conversation: Conversation) -> Claim:
    if not forgetting.lock(conversation):
        raise Http404
    return Claim.objects.get_or_create(conversation=conversation, owner_id=conversation.owner_id)[0]


@transaction.atomic
def save_draft(claim: Claim, written: Mapping[str, str]) -> checks.Review:
    _lock(claim)
    if not claim.is_editable:
        raise Conflict(ALREADY_SUBMITTED)
    entries.type_in(claim, written, claim.profile.today())
    return review_of(claim)


def review_of(claim: Claim) -> checks.Review:
    """Of the card, which can differ from a filed claim that is being mended."""
    on_card = entries.on_card(claim)
    filled = entries.filled(claim, on_card)
    return checks.review(filled, claim.profile.today(), entries.problems(on_card))


@transaction.atomic
def discard(claim: Claim) -> None:
    _lock(claim)
    if claim.status != Status.DRAFT:
        raise Conflict(ALREADY_SUBMITTED)
    Receipt.objects.filter(reply__conversation=claim.conversation_id).update(open_work="")
    claim.delete()


@transaction.atomic
def submit(claim: Claim, written: Mapping[str, str], seen: int) -> checks.Review:
    """Submit the fields as the user saw them, if their review passes."""
    review = save_draft(claim, {name: written.get(name, "") for name in Claim.FIELDS})
    if review.passes:
        filled, owner = entries.filled(claim, entries.on_card(claim)), _owner(claim)
        fields = {name: getattr(filled, name) for name in Claim.FIELDS} | {
            "owner_name": owner.get_username(),
            "drafted_in": claim.conversation_id or claim.drafted_in_id,
        }
        note = workflow.describe(filled)
        if not workflow.advance(claim, Status.SUBMITTED, owner, seen, note, **fields):
            raise Conflict(ALREADY_SUBMITTED)
        claim.entries.all().delete()
    return review


def withdraw(claim: Claim, seen: int) -> None:
    if claim.status != Status.SUBMITTED:
        raise Conflict(f"The claim is {claim.status}. Only a submitted one can be withdrawn.")
    if not workflow.advance(claim, Status.WITHDRAWN, _owner(claim), seen, ""):
        raise Conflict("The claim has changed since you opened it. Reload the page.")


@transaction.atomic
def detach_from(users: QuerySet[User]) -> None:
    """Before accounts are deleted: their claims on record stay, under the name, and the rest go."""
    for user in users:
        user.claims.on_record().update(owner=None, owner_name=user.get_username())
        user.claims.all().delete()


def decide(claim: Claim, status: str, user: User, seen: int, reason: str = "") -> None:
    if user.pk == claim.owner_id:
        raise Refused("This is your own claim. Ask someone else to decide on it.")
    if status not in workflow.decisions_open_to(user, claim):
        raise Conflict(f"The claim is {claim.status}, and that step is not open to you.")
    reason = storable(reason).strip()
    if status == Status.REJECTED and not reason:
        raise Refused("A rejection needs a reason. Say what to mend.")
    if len(reason) > REASON_LENGTH:
        raise Refused(f"The reason is over {REASON_LENGTH} characters. Shorten it.")
    if not workflow.advance(claim, status, user, seen, reason):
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
