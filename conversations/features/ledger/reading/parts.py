"""What the formats share that can hold several statements in one file."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal

from conversations.features.ledger.reading.balances import combined, reconcile
from conversations.features.ledger.reading.question import layout_of, question
from conversations.features.ledger.reading.statement import (
    Answers,
    Reading,
    Reconciliation,
    Row,
    Skipped,
)
from conversations.files.errors import Unreadable
from conversations.finance.money import Money

NO_DATE = "Its date is missing or unclear."
NO_AMOUNT = "Its amount is missing or unclear."
PENDING = "The bank has not booked it yet."
HEADER = ("Date", "Description", "Amount")


@dataclass
class Part:
    """The statement of one account for one period."""

    account: str = ""
    currency: str = ""
    opening: Decimal | None = None
    closing: Decimal | None = None
    is_card: bool = False
    rows: list[Row] = field(default_factory=list)


def head(data: bytes) -> bytes:
    """Enough to recognise a format by its ASCII marks, in UTF-16 too."""
    return data[:8192].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")


def described(*texts: str | None) -> str:
    """The texts in their order, without those that another begins with or an earlier one holds."""
    whole = ""
    for text in texts:
        text = " ".join((text or "").split())
        if text.casefold().startswith(whole.casefold()):
            whole = text
        elif text.casefold() not in whole.casefold():
            whole = f"{whole} {text}"
    return whole


def layout_by_accounts(kind: str, parts: Iterable[Part]) -> str:
    return layout_of(kind, *sorted({part.account for part in parts}))


def joined(
    parts: Sequence[Part],
    skipped: list[Skipped],
    layout: str,
    answers: Answers,
    needs: Sequence[str] = (),
) -> Reading:
    """Gives each row its account and currency. `needs` is what else the file leaves open."""
    for part in parts:
        part.currency = part.currency or answers.currency
        part.rows = [
            Row(row.date, row.amount, row.currency or part.currency, row.description, part.account)
            for row in part.rows
        ]
    rows = [row for part in parts for row in part.rows]
    if not all(row.currency for row in rows):
        needs = [*needs, "currency"]
    if needs:
        shown = ((str(row.date), row.description, str(row.amount)) for row in rows)
        raise question(needs, layout, HEADER, shown)
    return reading_of(parts, skipped, layout)


def reading_of(parts: Iterable[Part], skipped: list[Skipped], layout: str) -> Reading:
    parts = [part for part in parts if part.rows]
    if not parts:
        cause = f" The first is on line {skipped[0].line}. {skipped[0].reason}" if skipped else ""
        raise Unreadable(
            f"The statement has no transactions that can be read.{cause} "
            "Download a period that has some, and add that."
        )
    return Reading(
        [row for part in parts for row in part.rows],
        layout,
        sorted(skipped),
        _reconciliation(parts),
        all(part.is_card for part in parts),
    )


def _reconciliation(parts: Sequence[Part]) -> Reconciliation | None:
    found = combined(reconcile(part.rows, part.opening, part.closing) for part in parts)
    if len({(part.account, part.rows[0].currency) for part in parts}) > 1:
        return found and replace(found, closing=None)
    latest = max(reversed(parts), key=lambda part: part.rows[-1].date)
    if latest.closing is None:
        return found
    if found:
        return replace(found, closing=latest.closing)
    closing = Money(latest.closing, latest.currency or latest.rows[0].currency)
    text = f"The file gives only a closing balance, of {closing}, so the rows cannot be checked."
    return Reconciliation(True, text, latest.closing)
