from decimal import Decimal
from math import ceil

from pydantic import Field

from .calculator import (
    ZERO,
    Calculator,
    Line,
    Result,
    Schedule,
    Unworkable,
    cents,
    in_months,
    money,
)
from .inputs import MAX_MONTHS, MAX_YEARS, Amount, AmountOrZero, Months


class BudgetSplit(Calculator):
    """Split monthly income, size an emergency fund"""

    kind = "budget_split"
    title = "Budget split"
    purpose = "Needs, wants and savings, with an emergency fund"

    income: Amount = Field(title="Monthly net pay")
    needs: Amount | None = Field(None, title="Needs, if known")
    saved: AmountOrZero = Field(ZERO, title="In the fund so far")
    fund_months: Months = Field(6, title="Months to cover")

    def calculate(self) -> Result:
        needs = self.needs or cents(self.income / 2)
        savings = cents((self.income - needs) * 2 / 5)
        if savings <= 0:
            raise Unworkable(
                f"Needs of {money(needs)} leave nothing to save from {money(self.income)} a month. "
                "Lower a cost or raise the income first."
            )
        target = needs * self.fund_months
        months = max(ceil((target - self.saved) / savings), 0)
        shown = min(months, MAX_MONTHS) or 12
        fund = [self.saved + savings * month for month in range(shown + 1)]
        split = {"Needs": needs, "Wants": self.income - needs - savings, "Savings": savings}
        return Result(
            answer=f"Save {money(savings)} a month. {_outlook(target, months)}",
            figures={
                f"{name}, {part / self.income:.0%}": money(part) for name, part in split.items()
            },
            given=f"{money(self.income)} a month, with {money(self.saved)} saved toward "
            f"{in_months(self.fund_months)} of needs.",
            assumptions=[
                "Needs take half of the income unless you give them. The rest goes three parts "
                "to wants and two to savings, as in the 50/30/20 rule.",
                "All savings go to the fund, which earns no interest.",
            ],
            chart_title="Emergency fund",
            lines=[Line("Saved", fund), Line("Target", [target] * len(fund))],
            schedule=Schedule(
                ["Added", "Fund", "Still to save"],
                [(savings, total, max(target - total, ZERO)) for total in fund[1:]],
            ),
        )


def _outlook(target: Decimal, months: int) -> str:
    if not months:
        return f"The emergency fund target of {money(target)} is already met."
    time = in_months(months) if months <= MAX_MONTHS else f"over {MAX_YEARS} years"
    return f"An emergency fund of {money(target)} takes {time}."
