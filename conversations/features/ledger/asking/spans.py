"""Runs of days: what they are called, and how much of one the statements cover."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple, Self

from ..models import Statement
from ..totals import add_months, end_of_month, months_between

DAY = timedelta(1)
# A statement's dates are those of its rows, so a few quiet days are no gap.
QUIET_DAYS = 4


class Span(NamedTuple):
    first: date
    last: date

    @classmethod
    def months(cls, day: date, count: int = 1) -> Self:
        return cls(day.replace(day=1), add_months(day, count) - DAY)

    @property
    def days(self) -> int:
        return max((self.last - self.first).days + 1, 0)

    @property
    def is_whole_months(self) -> bool:
        return self.first.day == 1 and self.last == end_of_month(self.last)

    def within(self, other: "Span") -> "Span":
        return Span(max(self.first, other.first), min(self.last, other.last))

    def shifted(self, times: int) -> "Span":
        """By its own length."""
        if self.is_whole_months:
            count = len(months_between(*self))
            return Span.months(add_months(self.first, times * count), count)
        return Span(*(day + times * self.days * DAY for day in self))

    @property
    def name(self) -> str:
        first, last = self
        if self == Span.months(first.replace(month=1, day=1), 12):
            return str(first.year)
        write = _month_name if self.is_whole_months else day_name
        return " to ".join(dict.fromkeys([write(first), write(last)]))

    @property
    def phrase(self) -> str:
        lead = "from" if " to " in self.name else "on" if self.days == 1 else "in"
        return f"{lead} {self.name}"


def day_name(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def _month_name(day: date) -> str:
    return f"{day:%B %Y}"


@dataclass(frozen=True)
class Coverage:
    """The days that some statement covers."""

    spans: list[Span]

    @classmethod
    def of(cls, owner_id: int) -> Self:
        spans: list[Span] = []
        statements = Statement.objects.filter(owner=owner_id).order_by("first")
        for first, last in statements.values_list("first", "last"):
            if spans and (first - spans[-1].last).days <= 2 * QUIET_DAYS:
                spans[-1] = Span(spans[-1].first, max(last, spans[-1].last))
            else:
                spans.append(Span(first, last))
        return cls(spans)

    def __bool__(self) -> bool:
        return bool(self.spans)

    def __str__(self) -> str:
        return ", and ".join(span.name for span in self.spans)

    @property
    def whole(self) -> Span:
        return Span(self.spans[0].first, self.spans[-1].last)

    def within(self, period: Span) -> "Coverage":
        return Coverage([part for span in self.spans if (part := span.within(period)).days])

    @property
    def days(self) -> int:
        return sum(span.days for span in self.spans)

    def has_all_of(self, period: Span) -> bool:
        return period.days - self.within(period).days <= min(QUIET_DAYS, period.days // 7)

    def whole_months(self, period: Span) -> list[Span]:
        covered = self.within(period)
        months = map(Span.months, months_between(*covered.whole)) if covered else ()
        return [month for month in months if covered.has_all_of(month)]
