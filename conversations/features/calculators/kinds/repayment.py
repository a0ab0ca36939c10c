"""Paying debts down a month at a time, which the payoff, transfer and loan calculators share."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from .calculator import ZERO, Line, Schedule, Unworkable, cents, money
from .inputs import MAX_AMOUNT, MAX_MONTHS, MAX_YEARS

CONVENTION = "Each month, APR / 12 is added and rounded to the cent, and then the payment is made."
NO_NEW_DEBT = "Nothing new is borrowed, and the payment stays the same."
# No payment catches up with this, and a balance that went on growing would outrun Decimal.
HOPELESS = MAX_AMOUNT * MAX_MONTHS


@dataclass(frozen=True)
class Account:
    balance: Decimal
    apr: Decimal
    minimum: Decimal = ZERO
    promo_months: int = 0
    promo_apr: Decimal = ZERO

    def interest_on(self, balance: Decimal, month: int) -> Decimal:
        return cents(balance * (self.promo_apr if month <= self.promo_months else self.apr) / 1200)


class Month(NamedTuple):
    interest: Decimal
    payments: list[Decimal]
    balance: Decimal


@dataclass(frozen=True)
class Plan:
    owed: Decimal
    months: list[Month]

    @property
    def interest(self) -> Decimal:
        return sum((month.interest for month in self.months), ZERO)

    def line(self, label: str) -> Line:
        return Line(label, [self.owed, *(month.balance for month in self.months)])

    def schedule(self, payees: Sequence[str] = ("Payment",)) -> Schedule:
        rows = [(*month.payments, month.interest, month.balance) for month in self.months]
        return Schedule([*payees, "Interest", "Balance"], rows)


def repay(accounts: Sequence[Account], payment: Decimal, term: int | None = None) -> Plan | None:
    """Each account gets its minimum, and the rest goes to the first that is still open.

    The last month of a `term` settles what is left. None if the debt is never cleared.
    """
    balances = [account.balance for account in accounts]
    plan = Plan(sum(balances, ZERO), [])
    for month in range(1, MAX_MONTHS + 1):
        interest = [a.interest_on(b, month) for a, b in zip(accounts, balances, strict=True)]
        due = [balance + added for balance, added in zip(balances, interest, strict=True)]
        payments = due if month == term else _share(payment, accounts, due)
        balances = [owed - paid for owed, paid in zip(due, payments, strict=True)]
        left = sum(balances, ZERO)
        plan.months.append(Month(sum(interest, ZERO), payments, left))
        if not left:
            return plan
        if left > HOPELESS:
            break
    return None


def never_cleared(accounts: Sequence[Account], payment: Decimal) -> Unworkable:
    interest = sum((account.interest_on(account.balance, 1) for account in accounts), ZERO)
    if payment <= interest:
        return Unworkable(
            f"Paying {money(payment)} a month never clears this debt: the first month's interest "
            f"alone is {money(interest)}. Pay more than that."
        )
    return Unworkable(
        f"Paying {money(payment)} a month does not clear this debt within {MAX_YEARS} years. "
        "Pay more each month."
    )


def _share(payment: Decimal, accounts: Sequence[Account], due: list[Decimal]) -> list[Decimal]:
    payments = [min(account.minimum, owed) for account, owed in zip(accounts, due, strict=True)]
    spare = payment - sum(payments)
    for index, owed in enumerate(due):
        extra = min(spare, owed - payments[index])
        payments[index] += extra
        spare -= extra
    return payments
