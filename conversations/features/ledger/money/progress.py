"""A plan against what the statements show."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property

from django.db.models import Sum

from conversations.finance.money import Money
from conversations.finance.standing import Aim

from ..categories import Category
from ..models import Statement, TransactionQuerySet, from_mills
from ..selection import Selection
from .coverage import QUIET_DAYS, speaks_of
from .models import Plan

# A bank counts interest by the day, so it never quite agrees with a card. In percent of a payment.
LEEWAY = 5


@dataclass(frozen=True)
class Month:
    last: date
    planned: Money
    actual: Money
    lead: int
    """In mills, over all months so far. Negative when the user is behind."""
    is_whole: bool
    selection: Selection

    @property
    def gap(self) -> Money:
        return Money(from_mills(abs(self.lead)), self.actual.currency)


class Progress:
    def __init__(self, plan: Plan, statements: Sequence[Statement], usual_currency: str) -> None:
        self.plan, self.currency = plan, plan.currency or usual_currency
        statements = [each for each in statements if each.currency in ("", self.currency)]
        if plan.accounts:
            self.statements = [each for each in statements if each.account.name in plan.accounts]
        else:  # A card's statement alone does not show that nothing was paid.
            self.statements = [s for s in statements if not s.account.is_card] or statements

    @cached_property
    def months(self) -> list[Month]:
        """Those that the statements reach."""
        if not (self.statements and self.reach >= self.plan.start):
            return []
        return list(self._balances() if self.plan.accounts else self._payments())

    @property
    def latest(self) -> Month | None:
        """A month that is still under way cannot put the user behind."""
        return next((m for m in reversed(self.months) if m.is_whole or m.lead >= 0), None)

    @property
    def verdict(self) -> str:
        if not (month := self.latest):
            return "waiting"
        if self.plan.accounts and self.plan.aim == Aim.PAYOFF and month.actual.amount <= 0:
            return "cleared"
        if abs(month.lead) * 100 <= self.plan.payments[0] * LEEWAY:
            return "level"
        return "ahead" if month.lead > 0 else "behind"

    @cached_property
    def reach(self) -> date:
        """With several accounts, the last day that is known of them all."""
        if not self.plan.accounts:
            return max(each.last for each in self.statements)
        return min(
            max((s.last for s in self.statements if s.account.name == name), default=date.min)
            for name in self.plan.accounts
        )

    def _covered(self) -> Iterator[tuple[int, date, date]]:
        for index in range(len(self.plan.payments)):
            first, last = self.plan.month(index)
            if first > self.reach:
                return
            if last > self.reach or any(speaks_of(each, first, last) for each in self.statements):
                yield index, first, last

    def _balances(self) -> Iterator[Month]:
        sign = -1 if self.plan.aim == Aim.PAYOFF else 1
        accounts = {each.account_id for each in self.statements}
        selection = Selection(currency=self.currency)
        rows = selection.rows(self.plan.owner_id).filter(date__gte=self.plan.start)
        days = {account: _by_day(rows.filter(account=account)) for account in accounts}
        if len(accounts) == 1:
            selection = selection.model_copy(update={"account": min(accounts)})
        for index, first, last in self._covered():
            known = [self._balance(account, days[account], last) for account in accounts]
            if None in known:  # The files give no balances, so the plan's own is carried forward.
                moved = sum(_between(each, self.plan.start, last) for each in days.values())
                actual = self.plan.balances[0] + sign * moved
            else:
                actual = sign * sum(filter(None, known))
            planned = self.plan.balances[index + 1]
            yield self._month(first, last, planned, actual, sign * (actual - planned), selection)

    def _balance(self, account: int, days: dict[date, int], day: date) -> int | None:
        """Counted from the nearest closing balance, so that a missing statement does no harm."""
        dated = [
            each
            for each in self.statements
            if each.account_id == account and each.last >= self.plan.start
            if each.closing_mills is not None and each.currency
        ]
        if not dated:
            return None
        nearest = min(dated, key=lambda each: (max(each.first - day, day - each.last), -each.pk))
        before, after = sorted([day, nearest.last])
        moved = _between(days, before + timedelta(1), after)
        return (nearest.closing_mills or 0) + (moved if day > nearest.last else -moved)

    def _payments(self) -> Iterator[Month]:
        category = Category(self.plan.category) if self.plan.category else None
        selection = Selection(
            currency=self.currency, merchant=self.plan.merchant, category=category
        )
        rows = selection.rows(self.plan.owner_id)
        days, lead = _by_day(rows.filter(date__gte=self.plan.start, mills__lt=0)), 0
        for index, first, last in self._covered():
            planned, actual = self.plan.payments[index], -_between(days, first, last)
            lead += actual - planned
            yield self._month(first, last, planned, actual, lead, selection)

    def _month(
        self, first: date, last: date, planned: int, actual: int, lead: int, selection: Selection
    ) -> Month:
        is_whole = last - self.reach <= QUIET_DAYS
        return Month(
            last if is_whole else self.reach,
            Money(from_mills(planned), self.currency),
            Money(from_mills(actual), self.currency),
            lead,
            is_whole,
            selection.model_copy(update={"first": first, "last": last}),
        )


def _by_day(rows: TransactionQuerySet) -> dict[date, int]:
    sums = rows.order_by().values_list("date").annotate(Sum("mills"))
    return {day: int(mills) for day, mills in sums}


def _between(days: dict[date, int], first: date, last: date) -> int:
    return sum(days.get(first + timedelta(n), 0) for n in range((last - first).days + 1))
