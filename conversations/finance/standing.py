"""Where a user stands and where they are heading, as one feature tells it to another."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum, auto


@dataclass(frozen=True)
class Sourced:
    value: Decimal
    origin: str
    """Such as "statement to 31 Mar 2026"."""
    address: str
    """The page with its rows, or with its fact."""


@dataclass(frozen=True)
class Balance:
    """A debt, or something that the user holds. Either way the amount is positive."""

    name: str
    currency: str
    amount: Sourced
    kind: str = ""
    """A topic of memory's, such as card or savings."""
    apr: Sourced | None = None
    minimum: Sourced | None = None
    payment: Sourced | None = None


@dataclass(frozen=True)
class Standing:
    """All in one currency. What comes round is by the month."""

    currency: str = ""
    income: Sourced | None = None
    spending: Sourced | None = None
    needs: Sourced | None = None
    saving: Sourced | None = None
    saved: Sourced | None = None
    debts: Sequence[Balance] = ()


class Aim(StrEnum):
    PAYOFF = auto()
    SAVINGS = auto()


@dataclass(frozen=True)
class Projection:
    """What a card expects, month by month."""

    aim: Aim
    outcome: str
    given: str
    balances: Sequence[Decimal]
    """One for today, then one for the end of each month."""
    payments: Sequence[Decimal]
    debts: Sequence[str] = ()
    """Their names, which may be empty."""
