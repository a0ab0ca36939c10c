"""Putting rows oldest first, as their balances and dates show that to be."""

from collections.abc import Callable
from itertools import pairwise
from operator import attrgetter

from conversations.features.ledger.reading.balances import agreement
from conversations.features.ledger.reading.statement import Row

SAMPLED = 400

Order = Callable[[list[Row]], list[Row]]


def oldest_first(rows: list[Row]) -> tuple[list[Row], bool]:
    """With whether the file's balances are what the user owes. Those are made negative."""
    (fit, order), (fit_as_debt, order_as_debt) = _best_order(rows, 1), _best_order(rows, -1)
    if fit_as_debt <= max(fit, 0.5):
        return order(rows), False
    return order_as_debt([row._replace(balance=row.balance and -row.balance) for row in rows]), True


def _best_order(rows: list[Row], sign: int) -> tuple[float, Order]:
    """With the share of the balances that then agree."""
    own = [row for row in rows[:SAMPLED] if _account(row) == _account(rows[0])]
    falls = sum((a.date > b.date) - (a.date < b.date) for a, b in pairwise(rows))
    by_date: list[Order] = [_as_written, _reversed] if falls <= 0 else [_reversed, _as_written]
    fits = [
        (agreement((row.amount * sign, row.balance) for row in order(own)), order)
        for order in [*by_date, _sorted, _reversed_and_sorted]
    ]
    fit, order = max(fits, key=lambda found: found[0])
    return (fit, order) if fit >= 0.5 else (fit, by_date[0])


_account = attrgetter("account", "currency")


def _as_written(rows: list[Row]) -> list[Row]:
    return rows


def _reversed(rows: list[Row]) -> list[Row]:
    return rows[::-1]


def _sorted(rows: list[Row]) -> list[Row]:
    """Some banks put the newest day first, and the oldest row of each day."""
    return sorted(rows, key=attrgetter("date"))


def _reversed_and_sorted(rows: list[Row]) -> list[Row]:
    return _sorted(rows[::-1])
