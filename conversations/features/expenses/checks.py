"""Holding a claim against the policy."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from typing import TypeVar

from django.db.models import Q, QuerySet

from conversations.finance.currencies import DECIMALS
from conversations.finance.money import Money

from . import entries
from .models import Category, Claim, ClaimReceipt, DailyLimit, ExpenseLimit, ExpensePolicy, Status
from .models.choices import EDITABLE, ON_RECORD
from .models.policy import ReceiptThreshold, Threshold

T = TypeVar("T", bound=Threshold)
Faults = Iterator[tuple[str, str]]

LONGEST_STAY = 366


@dataclass(frozen=True)
class Review:
    missing: list[str]
    objections: dict[str, str]
    """By field. Like a missing field, and unlike the warning, they stop a submission."""
    warning: str
    breaches: tuple[str, ...] = ()
    """Those that the policy lets pass with a reason, which is then among the missing fields."""

    @property
    def passes(self) -> bool:
        return not self.missing and not self.objections


def review(claim: Claim, today: date, unclear: dict[str, str] | None = None) -> Review:
    policy = ExpensePolicy.current()
    breaches = list(_breaches(claim, policy, today))
    blocks = policy.on_breach == ExpensePolicy.OnBreach.BLOCK
    objections = dict(breaches if blocks else []) | dict(_faults(claim, policy, today))
    objections |= unclear or {}
    excused = () if blocks else tuple(text for _, text in breaches)
    needed = [*_needed(claim), *(["reason"] if excused else [])]
    missing = [name for name in needed if not getattr(claim, name) and name not in objections]
    return Review(missing, objections, duplicate_warning(claim, policy), excused)


def _needed(claim: Claim) -> list[str]:
    return ["quantity", "date", "purpose"] if claim.rate else list(Claim.FIELDS)


def _faults(claim: Claim, policy: ExpensePolicy, today: date) -> Faults:
    """What no reason excuses."""
    if claim.amount and claim.currency:
        places = DECIMALS.get(claim.currency, Claim.DECIMAL_PLACES)
        if claim.amount != round(claim.amount, places):
            yield "amount", f"{claim.currency} has {places} decimals. Write what you paid."
    if claim.rate and claim.unit_price is None:
        yield "rate", f"The rate {claim.rate} is no longer offered. Choose another."
    elif claim.rate and claim.quantity and not claim.amount:
        yield "quantity", "That gives no amount that can be claimed. Check the number."
    if claim.date and claim.date > today and not policy.allows_future_dates:
        yield "date", "The date is in the future. Claim the expense once you have paid it."
    is_converted = claim.exchange_rate or claim.charged
    if policy.currency and claim.currency not in {"", policy.currency}:
        if not is_converted:
            yield "charged", f"Give what your card was charged in {policy.currency}, or the rate."
        elif claim.home_currency != policy.currency:
            yield "home_currency", f"Claims are repaid in {policy.currency}. Convert it to that."
    elif is_converted and not claim.home_currency:
        yield "home_currency", "Say which currency that converts it to."


def _breaches(claim: Claim, policy: ExpensePolicy, today: date) -> Faults:
    if claim.date and ((_first_submitted(claim) or today) - claim.date).days > policy.max_age_days:
        yield "date", f"The expense is over {policy.max_age_days} days old. Check the date."
    if claim.rate or not (claim.amount and claim.currency):
        return
    limit = _for(claim, ExpenseLimit.objects.filter(category=claim.category))
    if limit and _amount_in(limit.currency, claim) > limit.amount:
        yield "amount", f"The limit for {claim.category} is {limit}. Claim at most that."
    daily = _for(claim, DailyLimit.objects.filter(category=claim.category))
    if daily and (spent := _dearest_day(claim, daily.currency)) > daily.amount:
        day = Money(spent, daily.currency)
        yield "amount", f"The limit for {claim.category} is {daily} a day, and this makes {day}."
    above = _for(claim, ReceiptThreshold.objects.all())
    if above and _amount_in(above.currency, claim) > above.amount and not _has_a_receipt(claim):
        yield "receipts", f"A claim over {above} needs a receipt. Add one."


def _for(claim: Claim, thresholds: QuerySet[T]) -> T | None:
    """The one in its own currency, or else in the one that it is repaid in."""
    currencies = [claim.currency, claim.payable.currency if claim.payable else ""]
    found = {each.currency: each for each in thresholds.filter(currency__in=currencies)}
    return next((found[currency] for currency in currencies if currency in found), None)


def _amount_in(currency: str, claim: Claim) -> Decimal:
    if claim.currency == currency:
        return claim.amount or Decimal()
    payable = claim.payable
    return payable.amount if payable and payable.currency == currency else Decimal()


def _dearest_day(claim: Claim, currency: str) -> Decimal:
    """Of the days that it covers, with the owner's other claims. A stay begins on its date."""
    if not claim.date:
        return _amount_in(currency, claim) / _nights(claim)
    first = claim.date.toordinal()
    days = dict.fromkeys(range(first, first + _nights(claim)), Decimal())
    earliest = claim.date - timedelta(min(LONGEST_STAY, first - 1))
    on_record = Claim.objects.on_record().filter(
        owner=claim.owner_id, category=claim.category, date__gte=earliest
    )
    for each in [claim, *on_record.exclude(pk=claim.pk), *_going_with(claim)]:
        if each.date and each.category == claim.category and not each.rate:
            start, nights = each.date.toordinal(), _nights(each)
            for day in days.keys() & range(start, start + nights):
                days[day] += _amount_in(currency, each) / nights
    return max(days.values())


def _going_with(claim: Claim) -> list[Claim]:
    """The rest of its report that is yet to be submitted, as mended and not as it was filed."""
    others = Claim.objects.filter(report=claim.report_id or 0, status__in=EDITABLE)
    stays_behind = Q(status=Status.REJECTED)
    if claim.status == Status.REJECTED:
        stays_behind &= ~Q(report__status=Status.REJECTED)
    others = others.exclude(stays_behind).exclude(pk=claim.pk)
    mended = [
        entries.filled(each, entries.standing(each.entries.all()))
        for each in others.filed().prefetch_related("entries")
    ]
    return [*mended, *others.drafts().filter(category=claim.category)]


def _nights(claim: Claim) -> int:
    nights = int(claim.quantity or 1) if claim.category == Category.LODGING else 1
    return min(max(nights, 1), LONGEST_STAY)


def _has_a_receipt(claim: Claim) -> bool:
    return ClaimReceipt.objects.filter(claim=claim.pk).exists()


def _first_submitted(claim: Claim) -> date | None:
    """The time that an approver took does not count against a mended claim."""
    if not claim.revision or not (first := claim.steps.first()):
        return None
    return claim.profile.day_of(first.at)


def warning_for_approver(claim: Claim, policy: ExpensePolicy) -> str:
    """None for a claim that is back with its owner, since that could tell of their drafts."""
    return "" if claim.is_editable else duplicate_warning(claim, policy)


def duplicate_warning(claim: Claim, policy: ExpensePolicy) -> str:
    if warning := _receipt_warning(claim):
        return warning
    if not (policy.warns_of_duplicates and claim.amount and claim.date):
        return ""
    others = Claim.objects.on_record().filter(owner=claim.owner_id).exclude(pk=claim.pk)
    if not claim.owner_id:
        others = others.filter(owner_name=claim.owner_name)
    twin = others.filter(date=claim.date, amount=claim.amount, currency=claim.currency).first()
    return f"{twin} has the same date and amount, so this may be a duplicate." if twin else ""


def _receipt_warning(claim: Claim) -> str:
    """A colleague's claim counts once it is on record, and is not named."""
    own = ClaimReceipt.objects.filter(claim=claim.pk)
    is_alike = Q(receipts__digest__in=own.values("digest")) | Q(
        receipts__likeness__in=own.exclude(likeness="").values("likeness")
    )
    is_live = Q(status__in=[*ON_RECORD, Status.RETURNED])
    if claim.is_editable:  # An approver is never told of a draft.
        is_live |= Q(owner=claim.owner_id, status=Status.DRAFT)
    if not (twin := Claim.objects.filter(is_alike, is_live).exclude(pk=claim.pk).first()):
        return ""
    where = twin if twin.owner_id == claim.owner_id else "A colleague's claim"
    return f"{where} has what looks like the same receipt, so this may be claimed twice."
