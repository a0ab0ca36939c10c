from decimal import Decimal

from pydantic import Field

from .calculator import CENT, Calculator, Result, cents, in_months, money, percent
from .inputs import Amount, Apr, Years
from .repayment import CONVENTION, Account, repay


class LoanPayment(Calculator):
    """Monthly payment of a loan"""

    kind = "loan_payment"
    title = "Loan payment"
    purpose = "What a loan or a mortgage costs each month"

    amount: Amount = Field(title="Amount borrowed")
    apr: Apr = Field(title="APR, %")
    years: Years = Field(title="Years")

    @property
    def months(self) -> int:
        return round(self.years * 12)

    @property
    def payment(self) -> Decimal:
        if not self.apr:
            return max(cents(self.amount / self.months), CENT)
        discount = (1 + self.apr / 1200) ** -self.months
        return max(cents(self.amount * self.apr / 1200 / (1 - discount)), CENT)

    def calculate(self) -> Result:
        plan = repay([Account(self.amount, self.apr)], self.payment, term=self.months)
        assert plan, "The last month of a term settles the loan."
        return Result(
            answer=f"{money(self.payment)} a month for {in_months(len(plan.months))}.",
            figures={
                "Interest": money(plan.interest),
                "Total paid": money(self.amount + plan.interest),
                "Last payment": money(plan.months[-1].payments[0]),
            },
            given=f"{money(self.amount)} borrowed at {percent(self.apr)} over "
            f"{in_months(self.months)}.",
            assumptions=[
                "The rate is fixed. Fees, taxes and insurance are left out.",
                CONVENTION,
                "The last payment makes up for rounding.",
            ],
            chart_title="Balance owed",
            lines=[plan.line("Balance")],
            schedule=plan.schedule(),
        )
