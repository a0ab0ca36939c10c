"""Holding a claim against the expense policy."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from conversations.finance.currencies import DECIMALS

from .models import Claim, ExpenseLimit, ExpensePolicy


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
