"""Charges that come at regular times, and rises in their price."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from itertools import groupby, pairwise

from ..categories import NOT_SPENDING, Category, Odds
from ..models import RecurringCharge
from .entry import Entry

Period = RecurringCharge.Period

DAYS = {
    Period.WEEK: range(6, 9),
    Period.FORTNIGHT: range(13, 16),
    Period.MONTH: range(26, 36),
    Period.QUARTER: range(85, 98),
    Period.YEAR: range(355, 376),
}
# A weekly shop or coffee is a habit, and nothing to cancel.
HABITS = {Category.GROCERIES, Category.COFFEE, Category.EATING_OUT, Category.CASH}
BILLS = {Category.UTILITIES, Category.SUBSCRIPTIONS, Category.INSURANCE, Category.HOUSING}
LEAST_REGULAR_SHARE = 2 / 3
# Prices further apart than this are of two things from one merchant.
PRICE_STEP = 1.35


def find(owner_id: int, entries: list[Entry]) -> Iterator[RecurringCharge]:
    """From entries in order of date."""
    known_until = {entry.account_id: entry.date for entry in entries}
    left_out, by_merchant = {*HABITS, *NOT_SPENDING}, defaultdict(list)
    for entry in entries:
        is_a_transfer = entry.category == Category.OTHER and entry.transfer_odds == Odds.LIKELY
        if entry.mills < 0 and entry.category not in left_out and not is_a_transfer:
            by_merchant[entry.merchant, entry.currency].append(entry)
    for charges in by_merchant.values():
        for series in [charges] if _period(charges) else _by_price(charges):
            if period := _period(series):
                yield _charge(owner_id, series, period, known_until[series[-1].account_id])


def _by_price(charges: list[Entry]) -> list[list[Entry]]:
    groups: list[list[Entry]] = []
    for charge in sorted(charges, key=lambda charge: -charge.mills):
        if not groups or charge.mills / groups[-1][-1].mills > PRICE_STEP:
            groups.append([])
        groups[-1].append(charge)
    return [sorted(group, key=lambda charge: charge.date) for group in groups]


def _period(series: list[Entry]) -> Period | None:
    is_bill = series[-1].category in BILLS
    if len(series) < (2 if is_bill else 3):
        return None
    steps = list(pairwise(series))
    if not is_bill and 2 * sum(a.mills != b.mills for a, b in steps) > len(steps):
        return None
    gaps = [(b.date - a.date).days for a, b in steps]
    for period, days in DAYS.items():
        if sum(gap in days for gap in gaps) >= LEAST_REGULAR_SHARE * len(gaps):
            return period
    return None


def _charge(owner_id: int, series: list[Entry], period: Period, until: date) -> RecurringCharge:
    latest = series[-1]
    charge = RecurringCharge(
        owner_id=owner_id,
        merchant=latest.merchant,
        category=latest.category,
        currency=latest.currency,
        period=period,
        mills=-latest.mills,
        last=latest.date,
        has_ended=(until - latest.date).days > 1.25 * DAYS[period].stop,
    )
    *earlier, now = (list(run) for _, run in groupby(series, key=lambda charge: charge.mills))
    # A bill that differs every time has no price to rise.
    has_a_price = earlier and (len(earlier[-1]) > 1 or latest.category == Category.SUBSCRIPTIONS)
    if has_a_price and -earlier[-1][0].mills < charge.mills:
        charge.earlier_mills, charge.rose_on = -earlier[-1][0].mills, now[0].date
    return charge
