"""What a claimant does with a report: gather drafts in it, submit it and withdraw it."""

from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal

from django.contrib.auth.models import User
from django.db import transaction
from django.http import Http404
from django.shortcuts import get_object_or_404

from conversations import locks
from conversations.erasure import derived
from conversations.errors import Conflict, Refused
from conversations.finance.money import Money
from conversations.models import Conversation, StoredFile
from conversations.models.accounts import digest_of
from conversations.text import one_line

from . import entries, notices, roles, trail
from .checks import Review, review
from .models import Claim, ExpensePolicy, Report, Status

CHANGED = "The report has changed since you opened it. Reload the page, and read it again."
NOT_OPEN = "This report has been submitted. Withdraw it to change it, or begin another."


def owned(user: User, report_id: int) -> Report:
    return get_object_or_404(Report, owner=user, pk=report_id)


def begin(user: User, title: str = "") -> Report:
    return user.reports.create(title=one_line(title, Report.TITLE_LENGTH))


@transaction.atomic
def open_for(user: User, conversation: Conversation | None = None) -> Report:
    """Where a new draft goes: the conversation's open report, or the latest that has none."""
    if conversation and not locks.on_conversation(conversation):
        raise Http404
    if not conversation:
        locks.on_user(user.pk)
    latest = user.reports.filter(status=Status.DRAFT, conversation=conversation).first()
    if latest and (conversation or latest.claims.count() < Report.MOST_CLAIMS):
        return latest
    return user.reports.create(conversation=conversation)


@transaction.atomic
def add_draft(report: Report) -> Claim:
    _lock_open(report)
    if report.claims.count() >= Report.MOST_CLAIMS:
        raise Refused(f"A report holds {Report.MOST_CLAIMS} claims. Submit it, and begin another.")
    return report.claims.create(
        owner_id=report.owner_id,
        conversation_id=report.conversation_id,
        home_currency=ExpensePolicy.current().currency,
    )


@transaction.atomic
def rename(report: Report, title: str) -> None:
    _lock_open(report)
    title = one_line(title, Report.TITLE_LENGTH)
    if title != report.title:
        for claim in report.claims.filed():
            trail.note_change(claim, owner_of(report), "report title", report.title, title)
    report.title = title
    report.save(update_fields=["title"])


@transaction.atomic
def discard(report: Report) -> None:
    trail.lock(report)
    if report.status != Status.DRAFT:
        raise Conflict("A report that has been submitted stays on record.")
    if report.conversation_id:
        derived.drop_notes(report.conversation_id)
    report.delete()


def to_submit(report: Report) -> list[Claim]:
    """A rejected claim stays behind, unless there is nothing else."""
    editable = [claim for claim in report.claims.order_by("pk") if claim.is_editable]
    return [claim for claim in editable if claim.status != Status.REJECTED] or editable


def as_it_would_go(claim: Claim) -> Claim:
    """As on its card, which can differ from a filed claim that is being mended."""
    return entries.filled(claim, entries.on_card(claim))


def review_of(claim: Claim) -> Review:
    on_card = entries.on_card(claim)
    return review(entries.filled(claim, on_card), claim.profile.today(), entries.problems(on_card))


def fingerprint(claims: Iterable[Claim]) -> str:
    """Of what is about to be submitted, so that a page submits only what it has shown."""
    cards = [(claim.pk, claim.revision, as_it_would_go(claim).as_card()) for claim in claims]
    return digest_of(repr(cards))[:16]


@transaction.atomic
def submit(report: Report, seen: str | None = None) -> dict[Claim, Review]:
    """All of its claims or none. Returns those that stop it. `seen` is a `fingerprint`."""
    _lock_open(report)
    if not (claims := to_submit(report)):
        raise Refused("The report has no claims. Add one first.")
    if seen is not None and seen != fingerprint(claims):
        raise Conflict(CHANGED)
    reviews = {claim: review_of(claim) for claim in claims}
    if stopping := {claim: each for claim, each in reviews.items() if not each.passes}:
        return stopping
    file(report, reviews)
    return {}


def file(report: Report, reviews: dict[Claim, Review]) -> None:
    """Under the report's lock, with reviews that pass."""
    owner = owner_of(report)
    for claim, outcome in reviews.items():
        filled = as_it_would_go(claim)
        fields = {name: getattr(filled, name) for name in [*Claim.ON_CARD, "unit_price"]} | {
            "breaches": "\n".join(outcome.breaches),
            "owner_name": owner.get_username(),
            "drafted_in": claim.conversation_id or claim.drafted_in_id,
        }
        trail.advance(claim, Status.SUBMITTED, owner, claim.revision, describe(filled), **fields)
        claim.entries.all().delete()
    StoredFile.objects.filter(receipt__claim__in=reviews).update(conversation=None)
    Report.objects.filter(pk=report.pk).update(conversation=None, owner_name=owner.get_username())
    report.refresh_from_db()
    notices.tell(roles.approvers_of(report), report, f"{report.claimant} has submitted {report}.")


@transaction.atomic
def withdraw(report: Report, seen: int) -> None:
    trail.lock(report)
    if report.status != Status.SUBMITTED:
        raise Conflict(f"The report is {report.status}. Only a submitted one can be withdrawn.")
    if report.revision != seen:
        raise Conflict(CHANGED)
    for claim in report.claims.filter(status=Status.SUBMITTED):
        trail.advance(claim, Status.WITHDRAWN, owner_of(report), claim.revision, "")
    report.refresh_from_db()
    notices.tell(roles.approvers_of(report), report, f"{report.claimant} has withdrawn {report}.")


def set_apart(claim: Claim) -> Report:
    """A report that holds this claim alone. Call it under the claim's lock."""
    former = claim.report
    if former and not former.claims.exclude(pk=claim.pk).exists():
        return former
    owner = owner_of(claim)
    claim.report = report = owner.reports.create(owner_name=claim.owner_name)
    claim.save(update_fields=["report"])
    trail.note_change(claim, owner, "report", str(former or ""), str(report))
    for each in filter(None, [former, report]):
        trail.settle(each)
    return report


def describe(claim: Claim) -> str:
    card = claim.as_card() | ({} if claim.is_foreign else {"home_currency": ""})
    return "; ".join(f"{name.replace('_', ' ')}: {text}" for name, text in card.items() if text)


def total(claims: Iterable[Claim]) -> list[Money]:
    """What is to be repaid, in each currency."""
    sums: dict[str, Decimal] = defaultdict(Decimal)
    for amount, currency in filter(None, (claim.payable for claim in claims)):
        sums[currency] += amount
    return [Money(amount, currency) for currency, amount in sorted(sums.items())]


def at_stake(report: Report) -> list[Money]:
    """Its total, without the claims that were refused or withdrawn on their own."""
    counted = {report.status, Status.APPROVED}
    return total(claim for claim in report.claims.all() if claim.status in counted)


def owner_of(row: Report | Claim) -> User:
    if row.owner is None:
        raise Http404
    return row.owner


def _lock_open(report: Report) -> None:
    trail.lock(report)
    if not report.is_editable:
        raise Conflict(NOT_OPEN)
