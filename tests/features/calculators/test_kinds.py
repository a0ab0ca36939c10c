from decimal import Decimal
from math import ceil

import numpy_financial as npf
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from conversations.features.calculators.chart import chart_of
from conversations.features.calculators.kinds.balance_transfer import BalanceTransfer
from conversations.features.calculators.kinds.budget import BudgetSplit
from conversations.features.calculators.kinds.calculator import Unworkable
from conversations.features.calculators.kinds.loan import LoanPayment
from conversations.features.calculators.kinds.payoff import DebtPayoff
from conversations.features.calculators.kinds.savings import SavingsGrowth

amounts = st.decimals(100, 1_000_000, places=2)
rates = st.decimals("0.01", 30, places=2)
years = st.integers(1, 40)


def payoff(payment, *debts):
    debts = [dict(zip(["balance", "apr", "minimum", "name"], d, strict=False)) for d in debts]
    return DebtPayoff(debts=debts, monthly_payment=payment).calculate()


def transfer(**changes):
    inputs = {"balance": 12000, "apr": 22, "monthly_payment": 500, "fee_percent": 3}
    return BalanceTransfer(**inputs | changes, promo_months=18).calculate()


def test_the_reference_payoff():
    result = payoff(500, (12000, 22))
    assert (result.answer, result.figures["Interest"]) == ("Debt-free in 32 months.", "3,958.11")


def test_the_reference_transfer():
    assert transfer().answer == "Moving saves 3,338.80, after the fee."
    assert transfer().figures == {
        "Moving": "26 months",
        "Interest if moving": "259.31",
        "Staying put": "32 months",
        "Interest if staying put": "3,958.11",
        "Transfer fee": "360.00",
    }


def test_the_reference_loan_and_savings():
    loan = LoanPayment(amount=300000, apr=6.5, years=30).calculate()
    assert loan.answer == "1,896.20 a month for 360 months."
    savings = SavingsGrowth(monthly=500, apr=7, years=30).calculate()
    assert savings.answer == "Grows to 609,985.50 in 30 years."


@given(amounts, rates, years)
def test_a_loan_agrees_with_numpy_financial(amount, apr, years):
    loan = LoanPayment(amount=amount, apr=apr, years=years)
    expected = npf.pmt(float(apr) / 1200, years * 12, -float(amount))
    assert float(loan.payment) == pytest.approx(expected, abs=0.00501)
    assert loan.calculate().schedule.rows[-1][-1] == 0


@given(amounts, amounts, rates, years)
def test_savings_agree_with_numpy_financial(initial, monthly, apr, years):
    result = SavingsGrowth(initial=initial, monthly=monthly, apr=apr, years=years).calculate()
    expected = npf.fv(float(apr) / 1200, years * 12, -float(monthly), -float(initial))
    assert float(result.schedule.rows[-1][-1]) == pytest.approx(expected, rel=1e-9)


@given(st.integers(5000, 10**6), rates, st.integers(3, 50))
def test_a_payoff_agrees_with_numpy_financial(balance, apr, share):
    payment, rate = balance * share // 100, float(apr) / 1200
    months = len(payoff(payment, (balance, apr)).schedule.rows)
    exact = float(npf.nper(rate, -payment, balance))
    assert ceil(exact - 0.01) <= months <= ceil(exact + 0.01)


@given(st.lists(st.tuples(amounts, rates, st.just(10)), min_size=2, max_size=5))
def test_every_cent_is_accounted_for_and_avalanche_costs_no_more(debts):
    owed = sum(balance for balance, _, _ in debts)
    payment = round(owed / 20) + 50
    result = payoff(payment, *debts)
    paid = [sum(row[:-2]) for row in result.schedule.rows]
    assert set(paid[:-1]) == {payment}
    assert sum(paid) == owed + sum(row[-2] for row in result.schedule.rows)
    avalanche, snowball = (
        Decimal(result.figures[f"{name} interest"].replace(",", ""))
        for name in ["Avalanche", "Snowball"]
    )
    assert avalanche <= snowball + Decimal("0.25")  # Rounding, where the rates are all but equal.


def test_a_cleared_debts_payment_rolls_over_in_the_same_month():
    result = payoff(100, (250, 0, 10, "Car"), (120, 0, 10, "Card"))
    assert result.schedule.columns[:2] == ["To Card", "To Car"]
    assert [row[:2] for row in result.schedule.rows] == [(90, 10), (30, 70), (0, 100), (0, 70)]


def test_half_a_cent_of_interest_rounds_up():
    assert payoff(500, ("100.50", 12)).figures["Interest"] == "1.01"


def test_no_interest():
    assert payoff(500, (1200, 0)).answer == "Debt-free in 3 months."
    assert LoanPayment(amount=1000, apr=0, years=1).calculate().figures["Last payment"] == "83.37"
    assert SavingsGrowth(monthly=10, apr=0, years=2).calculate().figures["Paid in"] == "240.00"


def test_a_transfer_can_lose_or_be_the_only_way():
    assert transfer(apr=0).answer == "Staying put saves 360.00."
    assert transfer(monthly_payment=220).answer == "Only moving clears it within 60 years."


def test_a_budget_and_its_emergency_fund():
    result = BudgetSplit(income=4000, saved=1000).calculate()
    assert list(result.figures) == ["Needs, 50%", "Wants, 30%", "Savings, 20%"]
    assert result.answer == "Save 800.00 a month. An emergency fund of 12,000.00 takes 14 months."
    assert "already met" in BudgetSplit(income=4000, needs=100, saved=600).calculate().answer


@pytest.mark.parametrize(
    ("attempt", "reason"),
    [
        (lambda: payoff(220, (12000, 22)), "never clears .* 220.00"),
        (lambda: payoff(1, (10**12, 400)), "never clears"),
        (lambda: payoff(1, (12000, 0)), "within 60 years"),
        (lambda: payoff(50, (900, 5, 30), (900, 5, 30)), "add up to 60.00"),
        (lambda: transfer(monthly_payment=10), "never clears"),
        (lambda: BudgetSplit(income=100, needs=100).calculate(), "nothing to save"),
        (lambda: SavingsGrowth(apr=1, years=1).calculate(), "nothing to grow"),
    ],
)
def test_inputs_without_an_answer_are_explained(attempt, reason):
    with pytest.raises(Unworkable, match=reason):
        attempt()


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"amount": -1}, "negative"),
        ({"apr": "-2%"}, "negative"),
        ({"amount": 1e300}, "to 1,000,000,000,000"),
        ({"amount": float("nan")}, "finite"),
        ({"amount": "1.234"}, "two ways"),
        ({"apr": 401}, "0 to 400"),
        ({"years": 10**9}, "0.1 to 60"),
        ({"years": "18 days"}, "length of time"),
        ({"years": "$5"}, "length of time"),
        ({"apr": "1.5% a month"}, "yearly rate"),
    ],
)
def test_absurd_input_is_refused(change, reason):
    with pytest.raises(ValidationError, match=reason):
        LoanPayment(**{"amount": 1, "apr": 1, "years": 1} | change)


@pytest.mark.parametrize("amount", ["$300,000", "300k", "300.000,00 €", 300000.0])
@pytest.mark.parametrize("apr", ["6.875", "6,875 %", 6.875])
def test_numbers_are_read_as_people_type_them(amount, apr):
    loan = LoanPayment(amount=amount, apr=apr, years="30 years")
    assert loan.as_stored() == {"amount": "300000", "apr": "6.875", "years": "30"}
    assert LoanPayment(**loan.as_stored()) == loan


@pytest.mark.parametrize(
    ("years", "stored"),
    [("20 yrs", "20"), ("18 months", "1.5"), ("18m", "1.5"), ("2,5", "2.5"), ("三十年", "30")],
)
def test_a_term_is_converted_to_years(years, stored):
    loan = LoanPayment(amount=1, apr="8.5% p.a.", years=years)
    assert loan.as_stored() == {"amount": "1", "apr": "8.5", "years": stored}


def test_a_term_is_converted_to_months():
    assert BudgetSplit(income=1, fund_months="1.5 years").fund_months == 18


@pytest.mark.parametrize("amount", [0.01, 10**12])
@pytest.mark.parametrize("years", [0.1, 60])
def test_the_extremes_have_a_chart_that_stays_in_its_frame(amount, years):
    for calculator in [
        LoanPayment(amount=amount, apr=400, years=years),
        LoanPayment(amount=amount, apr=0.0001, years=years),
        SavingsGrowth(initial=amount, monthly=amount, apr=30, years=years),
    ]:
        for path in chart_of(calculator.calculate().lines).paths:
            assert all(0 <= float(n) <= 100 for n in path.points.replace(",", " ").split())
