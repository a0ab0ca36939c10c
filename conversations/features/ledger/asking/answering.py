"""A question's answer, over all of the user's rows."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import date

from ..totals import Total, by_currency
from . import comparing, recurring, sums
from .findings import Answer, Finding
from .question import Question
from .scope import Scope, counted, money, summed
from .spans import Coverage, Span
from .subjects import Subject, Subjects

NO_STATEMENTS = (
    "I have no bank statements of yours to work that out from. Attach one here, or drop it on "
    "this page, and ask again. CSV, Excel, OFX and PDF files all work."
)
ASKS: dict[str, Callable[[Scope], Iterator[Finding]]] = {
    "total": sums.total,
    "count": sums.count,
    "average": sums.average,
    "largest": sums.largest,
    "latest": sums.latest,
    "categories": sums.categories,
    "merchants": sums.merchants,
    "months": sums.months,
    "net": comparing.net,
    "subscriptions": recurring.subscriptions,
    "recurring": recurring.recurring,
    "price_rises": recurring.price_rises,
}


def answer(question: Question, owner_id: int, today: date) -> Answer:
    if not (coverage := Coverage.of(owner_id)):
        return _only(NO_STATEMENTS)
    periods = _periods(question, coverage)
    if missing := [period.name for period in periods if not coverage.within(period)]:
        return _only(f"Your statements do not cover {' or '.join(missing)}. They cover {coverage}.")
    subjects = Subjects(owner_id).named(question.about)
    scopes = [Scope(owner_id, question, subject, periods[0], coverage) for subject in subjects]
    findings = [finding for scope in scopes for finding in _findings(scope, *periods[1:])]
    if question.ask == "total" and len(subjects) > 1:
        findings = [*_together(scopes, findings), *findings]
    names = ", ".join(subject.name for subject in subjects) or question.flow.capitalize()
    notes = list(_notes(periods, coverage, today))
    if question.ask in ("subscriptions", "recurring") and question.period:
        notes = [f"That is what you pay now, which may not be what you paid {periods[0].phrase}."]
    return Answer(
        title=f"{names}: {' against '.join(period.name for period in periods)}",
        findings=findings,
        notes=notes,
    )


def _notes(periods: list[Span], coverage: Coverage, today: date) -> Iterator[str]:
    for period in periods:
        if not coverage.has_all_of(period._replace(last=min(period.last, today))):
            yield f"Your statements cover only part of that time: {coverage.within(period)}."
        elif len(periods) > 1 and today < period.last:
            yield f"{period.name} is not over yet."


def _periods(question: Question, coverage: Coverage) -> list[Span]:
    if question.ask != "compare":
        return [question.period or coverage.whole]
    latest = coverage.whole_months(coverage.whole) or [Span.months(coverage.whole.last)]
    period = question.period or latest[-1]
    return [period, question.other_period or period.shifted(-1)]


def _findings(scope: Scope, other: Span | None = None) -> list[Finding]:
    if not scope.subject.is_found:
        return list(_not_found(scope))
    found = comparing.compare(scope, other) if other else ASKS[scope.question.ask](scope)
    return list(found) or list(_in_another_flow(scope)) or [_nothing(scope)]


def _not_found(scope: Scope) -> Iterator[Finding]:
    """No wider total stands in for it."""
    sentence = f"I found no transaction that mentions “{scope.subject.name}”."
    category = scope.subject.selection.category
    wider = replace(scope, subject=Subject(selection=scope.subject.selection))
    near = list(sums.merchants(wider)) if category else []
    if not (category and near):
        yield Finding(sentence=f"{sentence} Try a category, or a name as your bank writes it.")
        return
    chart = [bar for finding in near for bar in finding.chart[: scope.question.limit]]
    yield Finding(
        sentence=f"{sentence} It may be among these, under {category.label.lower()} "
        f"{scope.period.phrase}:",
        details=[f"{bar.money} with {bar.label}" for bar in chart],
        caption=f"{category.label}, by merchant",
        chart=chart,
    )


def _in_another_flow(scope: Scope) -> Iterator[Finding]:
    """Such as what went into savings, which is not spending."""
    if not scope.subject.name:
        return
    for total in by_currency(scope.selection.model_copy(update={"flow": None}), scope.owner_id):
        way = "came in" if total.mills > 0 else "went out"
        yield Finding(
            sentence=f"For {scope.subject.name}, {money(abs(total.mills), total.label)} {way} "
            f"{scope.period.phrase}, in {counted(total.count)}. "
            f"That is not counted as {scope.question.flow}.",
            figures=[replace(total, label=way.capitalize(), mills=abs(total.mills))],
        )


def _nothing(scope: Scope) -> Finding:
    return Finding(sentence=f"I found no {scope.question.flow}{scope.where}.")


def _together(scopes: list[Scope], findings: list[Finding]) -> Iterator[Finding]:
    """Only of subjects that can share no row."""
    selections = [scope.subject.selection for scope in scopes]
    are_apart = all(each.category for each in selections) or all(s.merchant for s in selections)
    if not (are_apart and all(scope.subject.is_found for scope in scopes)):
        return
    parts: dict[str, list[Total]] = {}
    for figure in (figure for finding in findings for figure in finding.figures):
        if figure.selection.flow:
            parts.setdefault(figure.selection.currency, []).append(figure)
    for each in parts.values():
        if len(each) > 1:
            whole = summed("", each, each[0].selection)
            scope = scopes[0]
            yield Finding(
                sentence=f"Together you {scope.verb} {whole.money} {scope.period.phrase}."
            )


def _only(sentence: str) -> Answer:
    return Answer(title="Your statements", findings=[Finding(sentence=sentence)])
