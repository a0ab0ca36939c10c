from collections.abc import Sequence
from typing import Annotated

from pydantic import AfterValidator, Field

from conversations.finance.standing import Aim
from conversations.text import one_line

from .calculator import (
    ZERO,
    Calculator,
    Course,
    Inputs,
    Result,
    Unworkable,
    in_months,
    money,
    percent,
)
from .inputs import MAX_YEARS, Amount, AmountOrZero, Apr
from .repayment import CONVENTION, NO_NEW_DEBT, Account, Plan, never_cleared, repay

MAX_DEBTS = 10


class Debt(Inputs):
    name: Annotated[str, AfterValidator(lambda name: one_line(name, 30))] = Field("", title="Debt")
    balance: Amount = Field(title="Balance")
    apr: Apr = Field(title="APR, %")
    minimum: AmountOrZero = Field(ZERO, title="Minimum")

    def in_words(self) -> str:
        minimum = f" (minimum {money(self.minimum)})" if self.minimum else ""
        return f"{self.name} {money(self.balance)} at {percent(self.apr)}{minimum}".strip()


class DebtPayoff(Calculator):
    """Time and interest to clear debts"""

    kind = "debt_payoff"
    title = "Debt payoff"
    purpose = "When you will be free of debt, and which to pay first"

    debts: list[Debt] = Field(title="Debts", min_length=1, max_length=MAX_DEBTS)
    monthly_payment: Amount = Field(title="Monthly payment")

    def calculate(self) -> Result:
        minimums = sum((debt.minimum for debt in self.debts), ZERO)
        if minimums > self.monthly_payment:
            raise Unworkable(
                f"The minimum payments add up to {money(minimums)}, which is more than "
                f"{money(self.monthly_payment)} a month. Pay at least that."
            )
        return self._one() if len(self.debts) == 1 else self._several()

    def _one(self) -> Result:
        plan = self._plan(self.debts)
        return Result(
            answer=f"Debt-free in {in_months(len(plan.months))}.",
            figures={
                "Interest": money(plan.interest),
                "Total paid": money(plan.owed + plan.interest),
                "Last payment": money(plan.months[-1].payments[0]),
            },
            given=self._given(),
            assumptions=[CONVENTION, NO_NEW_DEBT],
            chart_title="Balance owed",
            lines=[plan.line("Balance")],
            schedule=plan.schedule(),
            course=self._course(plan),
        )

    def _several(self) -> Result:
        debts = [
            debt.model_copy(update={"name": debt.name or f"Debt {number}"})
            for number, debt in enumerate(self.debts, 1)
        ]
        dearest_first = sorted(debts, key=lambda debt: (-debt.apr, debt.balance))
        smallest_first = sorted(debts, key=lambda debt: (debt.balance, -debt.apr))
        avalanche = self._plan(dearest_first)
        snowball = repay(_accounts(smallest_first), self.monthly_payment)
        plans = {"Avalanche": avalanche} | ({"Snowball": snowball} if snowball else {})
        figures = {}
        for name, plan in plans.items():
            figures[name] = in_months(len(plan.months))
            figures[f"{name} interest"] = money(plan.interest)
        return Result(
            answer=f"Debt-free in {in_months(len(avalanche.months))} by avalanche, starting with "
            f"{dearest_first[0].name}. {_verdict(avalanche, snowball)}",
            figures=figures,
            given=self._given(),
            assumptions=[
                f"Avalanche pays the highest rate first: {_names(dearest_first)}. "
                "The schedule follows it.",
                f"Snowball pays the smallest balance first: {_names(smallest_first)}.",
                "Every debt gets its minimum, and a cleared debt's payment rolls over to the next.",
                CONVENTION,
                NO_NEW_DEBT,
            ],
            chart_title="Balance owed",
            lines=[plan.line(name) for name, plan in plans.items()],
            schedule=avalanche.schedule([f"To {debt.name}" for debt in dearest_first]),
            course=self._course(avalanche),
        )

    def _plan(self, debts: Sequence[Debt]) -> Plan:
        if plan := repay(_accounts(debts), self.monthly_payment):
            return plan
        raise never_cleared(_accounts(debts), self.monthly_payment)

    def _course(self, plan: Plan) -> Course:
        payments = [sum(month.payments, ZERO) for month in plan.months]
        return Course(Aim.PAYOFF, payments, [debt.name for debt in self.debts])

    def _given(self) -> str:
        debts = ", ".join(debt.in_words() for debt in self.debts)
        return f"{debts}, paying {money(self.monthly_payment)} a month."


def _accounts(debts: Sequence[Debt]) -> list[Account]:
    return [Account(debt.balance, debt.apr, debt.minimum) for debt in debts]


def _names(debts: Sequence[Debt]) -> str:
    return ", then ".join(debt.name for debt in debts)


def _verdict(avalanche: Plan, snowball: Plan | None) -> str:
    if not snowball:
        return f"Snowball does not clear them within {MAX_YEARS} years."
    if extra := snowball.interest - avalanche.interest:
        return f"Snowball costs {money(abs(extra))} {'more' if extra > 0 else 'less'}."
    return "Snowball costs the same."
