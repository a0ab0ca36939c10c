"""A plan against what the statements show."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from typing import Any

from django.db.models import Sum

from conversations.finance.money import Money
from conversations.finance.standing import Aim

from ..models import Statement, TransactionQuerySet, from_mills
from ..selection import Selection
from .accounts import Closing, paid_in
from .coverage import QUIET_DAYS, speaks_of
from .models import Plan

# A bank counts interest by the day, so it never quite agrees with a card. In percent of a payment.
LEEWAY = 5

Days = dict[date, int]


@dataclass(frozen=True)
class Part:
    mills: int
    selection: Selection

    @property
    def money(self) -> Money:
        return Money(from_mills(self.mills), self.selection.currency)


@dataclass(frozen=True)
class Month:
    last: date
    planned: Money
    parts: list[Part]
    """What the actual figure is the sum of."""
    lead: int
    """In mills, over all months so far. Negative when the user is behind."""
    is_whole: bool

    @property
    def actual(self) -> Money:
        return Money(from_mills(sum(part.mills for part in self.parts)), self.planned.currency)

    @property
    def gap(self) -> Money:
        return Money(from_mills(abs(self.lead)), self.planned.currency)


class Progress:
    def __init__(self, plan: Plan, statements: Sequence[Statement], usual_currency: str) -> None:
        self.plan, self.tie, self.currency = plan, plan.tie, plan.currency or usual_currency
        statements = [each for each in statements if each.currency in ("", self.currency)]
        sources = [[s for s in statements if s.account == each] for each in self.tie.accounts]
        if not self.tie.is_to_balances:
            # A card's statement alone does not show that nothing was paid.
            sources.append([each for each in statements if not each.account.is_card] or statements)
        self.sources = sources
        self.reach = min(max((s.last for s in each), default=date.min) for each in sources)
        """The last day that is known of them all."""

    def draws_on(self, statement: Statement) -> bool:
        return any(statement in each for each in self.sources) and bool(self.months)

    @cached_property
    def months(self) -> list[Month]:
        """Those that the statements reach."""
        if self.reach < self.plan.start:
            return []
        return list(self._balances() if self.tie.is_to_balances else self._payments())

    @property
    def latest(self) -> Month | None:
        """A month that is still under way cannot put the user behind."""
        return next((m for m in reversed(self.months) if m.is_whole or m.lead >= 0), None)

    @property
    def verdict(self) -> str:
        if not (month := self.latest):
            return "waiting"
        if self.tie.is_to_balances and self.plan.aim == Aim.PAYOFF and month.actual.amount <= 0:
            return "cleared"
        if abs(month.lead) * 100 <= self.plan.payments[0] * LEEWAY:
            return "level"
        return "ahead" if month.lead > 0 else "behind"

    def _covered(self) -> Iterator[tuple[int, date, date]]:
        for index in range(len(self.plan.payments)):
            first, last = self.plan.month(index)
            if first > self.reach:
                return
            if all(any(speaks_of(s, first, last) for s in each) for each in self.sources):
                yield index, first, last

    def _balances(self) -> Iterator[Month]:
        sign = -1 if self.plan.aim == Aim.PAYOFF else 1
        selections = [self._selection(account=account.pk) for account in self.tie.accounts]
        days = [_by_day(self._rows(selection)) for selection in selections]
        for index, first, last in self._covered():
            known = [self._balance(*each, last) for each in zip(self.sources, days, strict=True)]
            parts = [
                _part(sign * (balance or 0), selection, first, last)
                for balance, selection in zip(known, selections, strict=True)
            ]
            if None in known:  # The files give no balances, so the plan's own is carried forward.
                moved = sum(_between(each, self.plan.start, last) for each in days)
                rows = selections[0] if len(selections) == 1 else self._selection()
                parts = [_part(self.plan.balances[0] + sign * moved, rows, first, last)]
            planned = self.plan.balances[index + 1]
            lead = sign * (sum(part.mills for part in parts) - planned)
            yield self._month(last, planned, parts, lead)

    def _balance(self, statements: list[Statement], days: Days, day: date) -> int | None:
        """Counted from the nearest closing balance, so that a missing statement does no harm."""
        closed = [
            Closing(each, each.closing_mills)
            for each in statements
            if each.closing_mills is not None and each.currency and each.last >= self.plan.start
        ]
        if not closed:
            return None
        nearest = min(closed, key=lambda c: max(c.statement.first - day, day - c.statement.last))
        before, after = sorted([day, nearest.statement.last])
        moved = _between(days, before + timedelta(1), after)
        return nearest.mills + (moved if day == after else -moved)

    def _payments(self) -> Iterator[Month]:
        into = [self._selection(account=account.pk) for account in self.tie.accounts]
        out = self._selection(merchant=self.tie.merchant, category=self.tie.category)
        flows = [(each, _by_day(paid_in(self._rows(each)))) for each in into]
        flows.append((out, _by_day(self._rows(out).filter(mills__lt=0))))
        lead = 0
        for index, first, last in self._covered():
            parts = [
                _part(abs(_between(days, first, last)), rows, first, last) for rows, days in flows
            ]
            lead += sum(part.mills for part in parts) - self.plan.payments[index]
            yield self._month(last, self.plan.payments[index], parts, lead)

    def _selection(self, **fields: Any) -> Selection:
        return Selection(currency=self.currency, **fields)

    def _rows(self, selection: Selection) -> TransactionQuerySet:
        return selection.rows(self.plan.owner_id).filter(date__gte=self.plan.start)

    def _month(self, last: date, planned: int, parts: list[Part], lead: int) -> Month:
        is_whole = last - self.reach <= QUIET_DAYS
        expected = Money(from_mills(planned), self.currency)
        return Month(last if is_whole else self.reach, expected, parts, lead, is_whole)


def _part(mills: int, selection: Selection, first: date, last: date) -> Part:
    return Part(mills, selection.model_copy(update={"first": first, "last": last}))


def _by_day(rows: TransactionQuerySet) -> Days:
    sums = rows.order_by().values_list("date").annotate(Sum("mills"))
    return {day: int(mills) for day, mills in sums}


def _between(days: Days, first: date, last: date) -> int:
    return sum(days.get(first + timedelta(n), 0) for n in range((last - first).days + 1))
