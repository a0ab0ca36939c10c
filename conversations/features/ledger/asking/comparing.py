"""One period against another, and income against spending."""

from collections.abc import Iterator
from dataclasses import replace

from ..categories import NOT_SPENDING, Category
from ..totals import Total, by_category, sums_by
from .findings import Finding
from .scope import Scope, money, summed
from .spans import Span

MOST_REASONS = 4

Cells = dict[tuple[str, str], Total]
"""By category and merchant."""


def net(scope: Scope) -> Iterator[Finding]:
    everything = scope.selection.model_copy(update={"flow": None})
    totals = by_category(everything, scope.owner_id)
    for currency in sorted({total.selection.currency for total in totals}):
        rows = everything.model_copy(update={"currency": currency})
        parts = {
            each.selection.category: each for each in totals if each.money.currency == currency
        }
        incoming = (part for name, part in parts.items() if name == Category.INCOME)
        outgoing = (part for name, part in parts.items() if name not in NOT_SPENDING)
        received = summed("Received", incoming, rows.model_copy(update={"flow": "income"}))
        spent = summed("Spent", outgoing, rows.model_copy(update={"flow": "spending"}))
        spent = replace(spent, mills=-spent.mills)
        left = received.mills - spent.mills
        gap = money(abs(left), currency)
        outcome = f"You had {gap} left over" if left >= 0 else f"You spent {gap} more than came in"
        yield Finding(
            sentence=f"{outcome}{scope.where}: you received {received.money} "
            f"and spent {spent.money}.",
            figures=[Total("Left over", left, received.count + spent.count, rows)],
            caption="In and out",
            chart=[received, spent],
        )


def compare(scope: Scope, other: Span) -> Iterator[Finding]:
    scopes = scope, scope.during(other)
    ours, theirs = map(_cells, scopes)
    for currency in sorted(ours.keys() | theirs.keys()):
        sides = [ours.get(currency, {}), theirs.get(currency, {})]
        one, two = _pair(scopes, sides, currency)
        gap = one.mills - two.mills
        difference = f"{money(abs(gap), currency)} {'more' if gap > 0 else 'less'}"
        sentence = (
            f"You {scope.verb} {difference if gap else 'the same'}{scope.where} "
            f"{'than' if gap else 'as'} {other.phrase}: {one.money} against {two.money}."
        )
        reasons = list(_reasons(scopes, sides, currency, gap))
        yield Finding(
            sentence=f"{sentence} The largest changes:" if reasons else sentence,
            details=[reason for reason, _ in reasons],
            figures=[one, two],
            caption="Where they differ most",
            chart=[bar for _, bars in reasons for bar in bars],
        )


def _reasons(
    scopes: tuple[Scope, Scope], sides: list[Cells], currency: str, gap: int
) -> Iterator[tuple[str, list[Total]]]:
    """Categories with the merchant that moved each most, or merchants within a single subject."""
    by_merchant = bool(scopes[0].subject.name) or scopes[0].question.flow == "income"
    moves: dict[str, dict[str, int]] = {}
    for sign, cells in zip([1, -1], sides, strict=True):
        for (category, merchant), cell in cells.items():
            move = moves.setdefault(merchant if by_merchant else category, {})
            move[merchant] = move.get(merchant, 0) + sign * cell.mills
    changes = {name: change for name, move in moves.items() if (change := sum(move.values()))}
    ranked = sorted(changes, key=lambda name: (-abs(changes[name]), changes[name] * gap < 0, name))
    for name in ranked[:MOST_REASONS]:
        way = 1 if changes[name] > 0 else -1
        reason = f"{money(abs(changes[name]), currency)} {'more' if way > 0 else 'less'}"
        if by_merchant:
            label, only = name, {"merchant": name}
            reason += f" with {name}"
        else:
            label, only = Category(name).label, {"category": Category(name)}
            mills, merchant = max((way * mills, each) for each, mills in moves[name].items())
            reason += f" on {label.lower()}, led by {merchant} ({money(mills, currency)})"
        kept = [{k: c for k, c in cells.items() if k[by_merchant] == name} for cells in sides]
        pair = _pair(scopes, kept, currency, **only)
        yield reason, [replace(bar, label=f"{label}, {bar.label}") for bar in pair]


def _pair(
    scopes: tuple[Scope, Scope], sides: list[Cells], currency: str, **only: str
) -> list[Total]:
    return [
        summed(
            scope.period.name,
            cells.values(),
            scope.selection.model_copy(update={"currency": currency, **only}),
        )
        for scope, cells in zip(scopes, sides, strict=True)
    ]


def _cells(scope: Scope) -> dict[str, Cells]:
    """By currency."""
    selection, cells = scope.selection, dict[str, Cells]()
    sums = sums_by(selection, scope.owner_id, "category", "merchant")
    for category, merchant, currency, mills, count in sums:
        cell = Total(merchant, mills, count, selection)
        cells.setdefault(currency, {})[category, merchant] = cell
    return cells
