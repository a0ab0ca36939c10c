"""Sums over a selection. Each is in one currency, and knows the rows behind it."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from django.db.models import Count, Sum

from conversations.finance.money import Money

from .categories import Category
from .models import from_mills
from .selection import Selection

# Up to these lengths, a period's rows are quicker to read by date than all rows are by merchant.
SHORT_DAYS, SHORT_DAYS_BY_MERCHANT = 366, 62


@dataclass(frozen=True)
class Total:
    label: str
    mills: int
    """Spending is positive where the selection is of spending. Otherwise money in is."""
    count: int
    selection: Selection

    @property
    def money(self) -> Money:
        return Money(from_mills(self.mills), self.selection.currency)


def by_currency(selection: Selection, owner_id: int) -> list[Total]:
    """The most used first. Pass a total's `selection` on, to stay within its currency."""
    totals = [
        Total(currency, mills, count, _narrowed(selection, currency=currency))
        for currency, mills, count in sums_by(selection, owner_id)
    ]
    return sorted(totals, key=lambda total: (-total.count, total.label))


def by_category(selection: Selection, owner_id: int) -> list[Total]:
    totals = [
        Total(
            Category(name).label,
            mills,
            count,
            _narrowed(selection, currency=currency, category=Category(name)),
        )
        for name, currency, mills, count in sums_by(selection, owner_id, "category")
    ]
    return sorted(totals, key=_largest_first)


def by_merchant(selection: Selection, owner_id: int) -> list[Total]:
    totals = [
        Total(name, mills, count, _narrowed(selection, currency=currency, merchant=name))
        for name, currency, mills, count in sums_by(selection, owner_id, "merchant")
    ]
    return sorted(totals, key=_largest_first)


def by_month(selection: Selection, owner_id: int) -> list[Total]:
    """Oldest first, with the empty months between the selection's dates, or else the rows'."""
    # Days are summed here, since SQLite would call into Python for each row's month.
    days = sums_by(selection, owner_id, "date")
    if not days:
        return []
    sums: dict[tuple[str, date], tuple[int, int]] = {}
    for day, currency, mills, count in days:
        mills_so_far, count_so_far = sums.get(key := (currency, day.replace(day=1)), (0, 0))
        sums[key] = mills_so_far + mills, count_so_far + count
    first = selection.first or min(month for _, month in sums)
    last = selection.last or end_of_month(max(month for _, month in sums))
    return [
        Total(
            f"{month:%b %Y}",
            *sums.get((currency, month), (0, 0)),
            _narrowed(
                selection,
                currency=currency,
                first=max(month, first),
                last=min(end_of_month(month), last),
            ),
        )
        for currency in sorted({currency for currency, _ in sums})
        for month in months_between(first, last)
    ]


def months_between(first: date, last: date) -> list[date]:
    """The first day of each."""
    return [add_months(first, n) for n in range(_month_number(last) - _month_number(first) + 1)]


def add_months(day: date, months: int) -> date:
    """The first day of the month so many on from this day's."""
    year, month = divmod(_month_number(day) + months, 12)
    return date(year, month + 1, 1)


def end_of_month(day: date) -> date:
    return add_months(day, 1) - timedelta(1)


def _month_number(day: date) -> int:
    return day.year * 12 + day.month - 1


def sums_by(selection: Selection, owner_id: int, *columns: str) -> list[tuple[Any, ...]]:
    """Each is a group's columns, its currency, its mills and its count."""
    grouped = _in_index_order(selection, columns)
    places = [grouped.index(column) for column in [*columns, "currency"]]
    sign = -1 if selection.flow == "spending" else 1
    sums: dict[tuple[Any, ...], tuple[int, int]] = {}
    groups = selection.rows(owner_id).order_by().values_list(*grouped)
    for group in groups.annotate(Sum("mills"), n=Count("*")):
        mills, count = sums.get(key := tuple(map(group.__getitem__, places)), (0, 0))
        sums[key] = mills + sign * int(group[-2]), count + group[-1]
    return [key + pair for key, pair in sums.items()]


def _in_index_order(selection: Selection, columns: tuple[str, ...]) -> list[str]:
    """What to group by. In any other order, SQLite would sort every row."""
    by_merchant = ["merchant", "currency", "category"]
    if "date" in columns:
        return [*by_merchant, "date"] if selection.merchant else ["date", "currency"]
    first, last = selection.first, selection.last
    short = SHORT_DAYS_BY_MERCHANT if "merchant" in columns else SHORT_DAYS
    if first and last and (last - first).days <= short and not selection.merchant:
        return ["date", "currency", "category", *{"merchant"}.intersection(columns)]
    return by_merchant


def _narrowed(selection: Selection, **fields: Any) -> Selection:
    return selection.model_copy(update=fields)


def _largest_first(total: Total) -> tuple[str, int, str]:
    return total.selection.currency, -total.mills, total.label
