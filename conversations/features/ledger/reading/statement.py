"""What every format is read into."""

import datetime
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal, NamedTuple

DateOrder = Literal["DMY", "MDY", "YMD"]
Sign = Literal["negative", "positive"]
Role = Literal["date", "description", "amount", "debit", "credit", "balance"]


@dataclass(frozen=True)
class Answers:
    """What the user has said of a layout."""

    date_order: DateOrder | None = None
    currency: str = ""
    sign: Sign | None = None
    """How the file writes money that leaves the user."""
    columns: dict[Role, int] = field(default_factory=dict)
    """Counted from 0."""

    def over(self, earlier: "Answers") -> "Answers":
        return Answers(
            self.date_order or earlier.date_order,
            self.currency or earlier.currency,
            self.sign or earlier.sign,
            self.columns or earlier.columns,
        )


class Row(NamedTuple):
    date: datetime.date
    amount: Decimal
    """Negative when money leaves the user."""
    currency: str
    description: str
    account: str = ""
    """Its number or name, if the file gives one."""
    balance: Decimal | None = None
    """After this row, if the file gives one."""


class Skipped(NamedTuple):
    line: int
    text: str
    reason: str


@dataclass(frozen=True)
class Reconciliation:
    agrees: bool
    text: str
    """A sentence for the user."""
    closing: Decimal | None = None
    """The last balance. It is negative when the user owes it."""


@dataclass(frozen=True)
class Reading:
    rows: list[Row]
    layout: str
    """A short digest that a bank's files share, whatever their rows. Answers are kept under it."""
    skipped: list[Skipped] = field(default_factory=list)
    reconciliation: Reconciliation | None = None
    """None if the file has no balances."""
    is_card: bool = False
