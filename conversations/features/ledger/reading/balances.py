"""Checking rows against the balances that a file gives."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal

from conversations.features.ledger.reading.statement import Reconciliation, Row
from conversations.finance.money import Money

Step = tuple[Decimal | None, Decimal | None]
"""An amount, and the balance after it."""


def reconcile(
    rows: Sequence[Row], opening: Decimal | None = None, closing: Decimal | None = None
) -> Reconciliation | None:
    """`rows` are oldest first. None if there are not two balances to compare.

    `opening` and `closing` count only if the rows are of one account and currency.
    """
    accounts = defaultdict(list)
    for row in rows:
        accounts[row.account, row.currency].append(row)
    if len(accounts) != 1:
        return combined(reconcile(own) for own in accounts.values())
    net = sum(row.amount for row in rows)
    last = rows[-1].balance if closing is None else closing
    steps = [(Decimal(0), opening), *((row.amount, row.balance) for row in rows)]
    checked = list(gaps([*steps, (Decimal(0), closing)]))
    if not checked:
        return None
    wrong = [(rows[min(place, len(rows)) - 1], gap) for place, gap in checked if gap]
    currency = rows[0].currency
    # A misprinted balance is wrong by as much as the next one is right again.
    if not sum(gap for _, gap in wrong):
        if opening is None or closing is None:
            return Reconciliation(True, "The rows agree with the file's running balance.", last)
        ends = f"{Money(opening, currency)} to the closing balance of {Money(closing, currency)}"
        return Reconciliation(True, f"The rows lead from the opening balance of {ends}.", last)
    if len(checked) == 1 and opening is not None and closing is not None:
        text = (
            f"The rows add up to {Money(Decimal(net), currency)}, but the balance changes by "
            f"{Money(closing - opening, currency)}."
        )
    else:
        row, gap = wrong[0]
        text = (
            f"The rows disagree with {len(wrong):,} of the file's balances, first on {row.date} "
            f"by {Money(abs(gap), currency)}."
        )
    return Reconciliation(False, f"{text} Rows may be missing: compare with your bank.", last)


def combined(parts: Iterable[Reconciliation | None]) -> Reconciliation | None:
    """Of several accounts, which have no one closing balance."""
    found = [part for part in parts if part]
    if len(found) < 2:
        return found[0] if found else None
    if wrong := next((part for part in found if not part.agrees), None):
        return Reconciliation(False, wrong.text)
    return Reconciliation(True, "The rows agree with the file's balances.")


def gaps(steps: Iterable[Step]) -> Iterator[tuple[int, Decimal]]:
    """The place of each balance after the first, and how far it is from what the amounts give."""
    expected = None
    for place, (amount, balance) in enumerate(steps):
        if expected is not None and amount:
            expected += amount
        if balance is not None:
            if expected is not None:
                yield place, balance - expected
            expected = balance


def agreement(steps: Iterable[Step]) -> float:
    """The share of the balances that follow from the one before."""
    found = [gap for _, gap in gaps(steps)]
    return found.count(Decimal(0)) / len(found) if found else 0


def either_way(amounts: Iterable[Decimal | None], balances: Iterable[Decimal | None]) -> float:
    """The `agreement` of two columns that may be newest first."""
    steps = list(zip(amounts, balances, strict=False))
    return max(agreement(steps), agreement(reversed(steps)))
