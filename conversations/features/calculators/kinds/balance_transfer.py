from decimal import Decimal

from pydantic import Field

from .calculator import ZERO, Calculator, Result, cents, in_months, money, percent
from .inputs import MAX_YEARS, Amount, Apr, Months, Percent
from .repayment import CONVENTION, NO_NEW_DEBT, Account, Plan, never_cleared, repay


class BalanceTransfer(Calculator):
    """Compare moving a balance with staying"""

    kind = "balance_transfer"
    title = "Balance transfer"
    purpose = "Whether moving a balance is worth its fee"

    balance: Amount = Field(title="Balance")
    apr: Apr = Field(title="APR now, %")
    monthly_payment: Amount = Field(title="Monthly payment")
    fee_percent: Percent = Field(title="Transfer fee, %")
    promo_months: Months = Field(title="Months of the offer")
    promo_apr: Apr = Field(ZERO, title="APR in the offer, %")
    later_apr: Apr | None = Field(None, title="Later APR, if new")

    def calculate(self) -> Result:
        fee = cents(self.balance * self.fee_percent / 100)
        later_apr = self.apr if self.later_apr is None else self.later_apr
        old = Account(self.balance, self.apr)
        new = Account(self.balance + fee, later_apr, ZERO, self.promo_months, self.promo_apr)
        moving, staying = repay([new], self.monthly_payment), repay([old], self.monthly_payment)
        if not (shown := moving or staying):
            raise never_cleared([old], self.monthly_payment)
        options = {"Moving": moving, "Staying put": staying}
        plans = {name: plan for name, plan in options.items() if plan}
        figures = {}
        for name, plan in plans.items():
            figures[name] = in_months(len(plan.months))
            figures[f"Interest if {name.lower()}"] = money(plan.interest)
        return Result(
            answer=_verdict(moving, staying, fee),
            figures=figures | {"Transfer fee": money(fee)},
            given=f"{money(self.balance)} at {percent(self.apr)}, paying "
            f"{money(self.monthly_payment)} a month, or moved for {percent(self.fee_percent)} to "
            f"{percent(self.promo_apr)} for {in_months(self.promo_months)} and then "
            f"{percent(later_apr)}.",
            assumptions=[
                "The fee is added to the balance, and no interest is charged in retrospect.",
                f"The schedule is for {next(iter(plans)).lower()}.",
                CONVENTION,
                NO_NEW_DEBT,
            ],
            chart_title="Balance owed",
            lines=[plan.line(name) for name, plan in plans.items()],
            schedule=shown.schedule(),
        )


def _verdict(moving: Plan | None, staying: Plan | None, fee: Decimal) -> str:
    if not (moving and staying):
        return f"Only {'moving' if moving else 'staying put'} clears it within {MAX_YEARS} years."
    saved = staying.interest - moving.interest - fee
    if saved > 0:
        return f"Moving saves {money(saved)}, after the fee."
    return f"Staying put saves {money(-saved)}." if saved else "Both cost the same."
