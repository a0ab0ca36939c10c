"""Which days a user's statements cover. Outside them, having no rows says nothing."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date, timedelta

from ..models import Statement
from ..totals import end_of_month, months_between

# A statement runs from its first row to its last, and an account has quiet days.
QUIET_DAYS = timedelta(5)
MONTHS_IN_AN_AVERAGE = 6


def whole_months(statements: Iterable[Statement]) -> list[date]:
    """Of the latest, those that the most accounts cover. The others would lack some spending."""
    by_account = defaultdict(list)
    for statement in statements:
        by_account[statement.account_id].append(statement)
    accounts = Counter(
        month
        for own in by_account.values()
        for first, last in _stretches(own)
        for month in months_between(first, last)
        if first - month <= QUIET_DAYS and end_of_month(month) - last <= QUIET_DAYS
    )
    latest = sorted(accounts)[-MONTHS_IN_AN_AVERAGE:]
    most = max((accounts[month] for month in latest), default=0)
    return [month for month in latest if accounts[month] == most]


def speaks_of(statement: Statement, first: date, last: date) -> bool:
    """Not if it is of another month, and only runs a little way into this one."""
    is_within = first <= statement.first and statement.last <= last
    reaches_in = statement.first <= last - QUIET_DAYS and statement.last >= first + QUIET_DAYS
    return is_within or reaches_in


def _stretches(statements: list[Statement]) -> list[tuple[date, date]]:
    stretches: list[tuple[date, date]] = []
    for each in sorted(statements, key=lambda statement: statement.first):
        if stretches and each.first - stretches[-1][1] <= 2 * QUIET_DAYS:
            stretches[-1] = stretches[-1][0], max(stretches[-1][1], each.last)
        else:
            stretches.append((each.first, each.last))
    return stretches
