from pydantic import Field

from conversations.finance.standing import Aim

from .calculator import (
    ZERO,
    Calculator,
    Course,
    Line,
    Result,
    Schedule,
    Unworkable,
    in_months,
    money,
    percent,
)
from .inputs import AmountOrZero, Percent, Years


class SavingsGrowth(Calculator):
    """What savings grow to"""

    kind = "savings_growth"
    title = "Savings growth"
    purpose = "What regular saving grows to"

    initial: AmountOrZero = Field(ZERO, title="Saved so far")
    monthly: AmountOrZero = Field(ZERO, title="Added each month")
    apr: Percent = Field(title="Yearly return, %")
    years: Years = Field(title="Years")

    def calculate(self) -> Result:
        if not (self.initial or self.monthly):
            raise Unworkable("There is nothing to grow. Give a starting sum or a monthly one.")
        months = round(self.years * 12)
        paid_in = [self.initial + self.monthly * month for month in range(months + 1)]
        balances = [self.initial]
        for _ in range(months):
            balances.append(balances[-1] + balances[-1] * self.apr / 1200 + self.monthly)
        rows = [(paid, total - paid, total) for paid, total in zip(paid_in, balances, strict=True)]
        term = in_months(months) if months % 12 or months == 12 else f"{months // 12} years"
        return Result(
            answer=f"Grows to {money(balances[-1])} in {term}.",
            figures={"Paid in": money(paid_in[-1]), "Growth": money(balances[-1] - paid_in[-1])},
            given=f"{money(self.initial)} now and {money(self.monthly)} a month, at "
            f"{percent(self.apr)} a year.",
            assumptions=[
                "A twelfth of the return is added each month, and each deposit at a month's end.",
                "Real returns vary and can be negative. Tax, fees and inflation are left out.",
            ],
            chart_title="Savings",
            lines=[Line("Balance", balances), Line("Paid in", paid_in)],
            schedule=Schedule(["Paid in", "Growth", "Balance"], rows[1:]),
            course=Course(Aim.SAVINGS, [self.monthly] * months),
        )
