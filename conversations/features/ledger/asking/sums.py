"""Totals, counts, averages and rankings."""

from collections.abc import Iterator
from dataclasses import replace

from conversations.finance.currencies import DECIMALS

from ..models import Statement, Transaction
from ..selection import Selection
from ..totals import Total, by_category, by_merchant, by_month
from .findings import Finding
from .scope import Grouping, Scope, counted, money, summed
from .spans import day_name

MOST_BARS = 12
DAYS_IN_A_MONTH = 365.25 / 12
CAPTIONS: dict[Grouping, str] = {
    by_month: "By month",
    by_category: "By category",
    by_merchant: "By merchant",
}


def total(scope: Scope) -> Iterator[Finding]:
    grouping = _telling(scope)
    for whole, parts in scope.sums(grouping):
        sentence = f"You {scope.verb} {whole.money}{scope.where}, in {counted(whole.count)}."
        if whole.mills < 0:
            back = money(-whole.mills, whole.selection.currency)
            sentence = f"Refunds were {back} more than you {scope.verb}{scope.where}."
        is_mixed = scope.subject.selection.q and len(parts) > 1
        details = _listed(parts[: scope.question.limit], grouping) if is_mixed else []
        yield _finding(sentence, [whole], grouping, parts, details)
    if scope.question.over:
        yield from largest(scope)


def count(scope: Scope) -> Iterator[Finding]:
    grouping = _telling(scope)
    for whole, parts in scope.sums(grouping):
        sentence = f"You had {counted(whole.count)}{scope.where}, for {whole.money} in all."
        yield _finding(sentence, [whole], grouping, parts)


def categories(scope: Scope) -> Iterator[Finding]:
    is_mixed = not scope.subject.name and scope.question.flow == "spending"
    return _ranking(scope, by_category if is_mixed else by_merchant)


def merchants(scope: Scope) -> Iterator[Finding]:
    return _ranking(scope, by_merchant)


def months(scope: Scope) -> Iterator[Finding]:
    for whole, parts in scope.sums(by_month):
        most = max(parts, key=lambda part: part.mills)
        sentence = f"You {scope.verb} the most{scope.what} in {most.label}: {most.money}."
        yield _finding(sentence, [whole], by_month, parts, _listed(parts[-MOST_BARS:], by_month))


def average(scope: Scope) -> Iterator[Finding]:
    per = scope.question.per
    scope, units = _in_units(scope)
    if not units:
        yield from total(scope)
        yield Finding(sentence=f"That is too short a time for an average a {per}.")
        return
    for whole, parts in scope.sums(by_month):
        if per in ("month", "year") and len(scope.coverage.within(scope.period).spans) > 1:
            parts = _of_whole_months(scope, parts)
            whole = summed(whole.label, parts, whole.selection)
        exact = whole.mills / (whole.count if per == "transaction" else units)
        mills = int(round(exact, DECIMALS.get(whole.selection.currency, 2) - 3))
        mean = replace(whole, label=f"Average a {per}", mills=mills)
        sentence = (
            f"On average you {scope.verb} {mean.money} a {per}{scope.where}. "
            f"That is {whole.money} in all, in {counted(whole.count)}."
        )
        yield _finding(sentence, [mean, whole], by_month, parts)


def largest(scope: Scope) -> Iterator[Finding]:
    order = "mills" if scope.question.flow == "spending" else "-mills"
    rows = scope.selection.rows(scope.owner_id).only("date", "mills", "currency", "merchant")
    while top := list(rows.order_by(order)[: scope.question.limit]):
        currency = top[0].currency
        if any(row.currency != currency for row in top):
            top = list(rows.filter(currency=currency).order_by(order)[: scope.question.limit])
        yield _of_rows(scope, top, f"The largest payment{scope.where}", "Largest payments")
        if not Statement.objects.filter(owner=scope.owner_id).exclude(currency=currency).exists():
            return  # To find that out from the rows would be to read them all again.
        rows = rows.exclude(currency=currency)


def latest(scope: Scope) -> Iterator[Finding]:
    rows = scope.selection.rows(scope.owner_id)
    if scope.question.flow == "spending":
        rows = rows.filter(mills__lt=0)
    if last := list(rows.order_by("-date", "-pk")[: scope.question.limit]):
        where = scope.sizes if scope.subject.selection.merchant else scope.what
        where += f" {scope.period.phrase}" if scope.question.period else ""
        yield _of_rows(scope, last, f"The latest payment{where}", "Latest payments")


def _ranking(scope: Scope, grouping: Grouping) -> Iterator[Finding]:
    for whole, parts in scope.sums(grouping):
        top, *rest = _listed(parts[: scope.question.limit], grouping)
        sentence = f"The most was {top}, of {whole.money} that you {scope.verb}{scope.where}."
        yield _finding(f"{sentence} Then:" if rest else sentence, [whole], grouping, parts, rest)


def _telling(scope: Scope) -> Grouping:
    """The split that says most about a total."""
    subject = scope.subject.selection
    if scope.period.within(scope.coverage.whole).days > 45 and not subject.q:
        return by_month
    return by_merchant if scope.subject.name or scope.question.flow == "income" else by_category


def _in_units(scope: Scope) -> tuple[Scope, float]:
    """A part of a month is left out, since it may have all of the rent or none."""
    per, covered = scope.question.per, scope.coverage.within(scope.period)
    if per not in ("month", "year"):
        return scope.during(covered.whole), covered.days / (7 if per == "week" else 1)
    length = scope.period.days / DAYS_IN_A_MONTH
    if len(covered.spans) == 1 and covered.has_all_of(scope.period) and _is_whole(length):
        count = round(length)
    elif count := len(whole := covered.whole_months(scope.period)):
        scope = scope.during(whole[0]._replace(last=whole[-1].last))
    return scope, count / (12 if per == "year" else 1)


def _is_whole(months: float) -> bool:
    return months > 0.5 and abs(months - round(months)) < 0.1


def _of_whole_months(scope: Scope, parts: list[Total]) -> list[Total]:
    ends = {(span.last.year, span.last.month) for span in scope.coverage.whole_months(scope.period)}
    return [p for p in parts if (day := p.selection.last) and (day.year, day.month) in ends]


def _listed(parts: list[Total], grouping: Grouping) -> list[str]:
    if grouping is by_category:
        return [f"{part.money} on {part.label.lower()}" for part in parts]
    lead = "in" if grouping is by_month else "from" if parts[0].selection.flow == "income" else "at"
    return [f"{part.money} {lead} {part.label}" for part in parts]


def _finding(
    sentence: str,
    figures: list[Total],
    grouping: Grouping,
    parts: list[Total],
    details: list[str] | None = None,
) -> Finding:
    shown = parts[-MOST_BARS:] if grouping is by_month else parts[:MOST_BARS]
    caption = CAPTIONS[grouping]
    if len(shown) < len(parts):
        end = "latest" if grouping is by_month else "largest"
        caption += f": the {end} {len(shown)} of {len(parts):,}"
    return Finding(
        sentence=sentence, details=details or [], figures=figures, caption=caption, chart=shown
    )


def _of_rows(scope: Scope, rows: list[Transaction], lead: str, caption: str) -> Finding:
    sign, way = (-1, "to") if scope.question.flow == "spending" else (1, "from")
    chart = [
        Total(
            f"{row.merchant}, {row.date.day} {row.date:%b %Y}",
            sign * row.mills,
            1,
            Selection(first=row.date, last=row.date, merchant=row.merchant, currency=row.currency),
        )
        for row in rows
    ]
    first, *rest = (
        f"{bar.money} {way} {row.merchant} on {day_name(row.date)}"
        for bar, row in zip(chart, rows, strict=True)
    )
    if scope.subject.name and "limit" not in scope.question.model_fields_set:
        rest = []
    sentence = f"{lead} was {first}.{' Then:' if rest else ''}"
    return Finding(sentence=sentence, details=rest, figures=chart[:1], caption=caption, chart=chart)
