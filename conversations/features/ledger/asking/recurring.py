"""Subscriptions, other regular payments, and their price rises."""

from collections.abc import Iterator
from itertools import groupby

from ..categories import NOT_SPENDING, Category
from ..models import RecurringCharge
from ..selection import Selection
from ..totals import Total
from .findings import Finding
from .question import MOST_LISTED
from .scope import Scope, counted, money
from .spans import day_name

TIMES_A_YEAR = {"week": 52, "fortnight": 26, "month": 12, "quarter": 4, "year": 1}
# Others that recur, such as the rent, are bills.
SUBSCRIBED = [Category.SUBSCRIPTIONS, Category.ENTERTAINMENT, Category.HEALTH, Category.OTHER]
NO_BILLS = [*SUBSCRIBED, Category.DEBT]


def subscriptions(scope: Scope) -> Iterator[Finding]:
    charges = _charges(scope)
    yield from _listing([each for each in charges if each.category in SUBSCRIBED], "subscription")
    if not any(each.category in SUBSCRIBED for each in charges):
        yield Finding(sentence="I found no subscription that is still running in your statements.")
    yield from _listing([each for each in charges if each.category not in NO_BILLS], "other bill")


def recurring(scope: Scope) -> Iterator[Finding]:
    yield from _listing(charges := _charges(scope), "regular payment")
    if not charges:
        yield Finding(sentence="I found no such regular payment in your statements.")


def price_rises(scope: Scope) -> Iterator[Finding]:
    first, last = scope.period
    risen = [
        (charge, charge.earlier_mills, charge.rose_on)
        for charge in _charges(scope)
        if charge.earlier_mills and charge.rose_on and first <= charge.rose_on <= last
    ]
    if not risen:
        yield Finding(sentence=f"I found no price rise in a regular payment {scope.period.phrase}.")
        return
    yield Finding(
        sentence=f"I found {counted(len(risen), 'price rise')}:",
        details=[
            f"{_price(charge)}, up from {money(earlier, charge.currency)} on {day_name(day)}"
            for charge, earlier, day in risen[:MOST_LISTED]
        ],
        caption="Each rise",
        chart=[
            Total(charge.merchant, charge.mills - earlier, 1, _rows(charge))
            for charge, earlier, _ in risen[:MOST_LISTED]
        ],
    )


def _charges(scope: Scope) -> list[RecurringCharge]:
    charges = RecurringCharge.objects.filter(owner=scope.owner_id, has_ended=False).exclude(
        category__in=NOT_SPENDING
    )
    subject = scope.subject.selection
    if subject.category and subject.category != Category.SUBSCRIPTIONS:
        charges = charges.filter(category=subject.category)
    charges = charges.filter(merchant__icontains=subject.merchant or subject.q)
    return sorted(charges, key=lambda charge: (charge.currency, -_monthly(charge)))


def _listing(charges: list[RecurringCharge], noun: str) -> Iterator[Finding]:
    for currency, group in groupby(charges, lambda charge: charge.currency):
        each = list(group)
        monthly = money(sum(map(_monthly, each)), currency)
        yield Finding(
            sentence=f"You have {counted(len(each), noun)}, costing {monthly} a month:",
            details=[_price(charge) + _rise(charge) for charge in each[:MOST_LISTED]],
            caption=f"{noun.capitalize()}s, as a cost a month",
            chart=[Total(c.merchant, round(_monthly(c)), 1, _rows(c)) for c in each[:MOST_LISTED]],
        )


def _monthly(charge: RecurringCharge) -> float:
    return charge.mills * TIMES_A_YEAR[charge.period] / 12


def _price(charge: RecurringCharge) -> str:
    return f"{money(charge.mills, charge.currency)} a {charge.period} to {charge.merchant}"


def _rise(charge: RecurringCharge) -> str:
    earlier = charge.earlier_mills
    return f", up from {money(earlier, charge.currency)}" if earlier else ""


def _rows(charge: RecurringCharge) -> Selection:
    return Selection(merchant=charge.merchant, currency=charge.currency)
