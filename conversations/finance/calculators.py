"""Every calculator. One that is listed here has a tool, a form and a card."""

from conversations.finance.balance_transfer import BalanceTransfer
from conversations.finance.budget import BudgetSplit
from conversations.finance.calculator import Calculator
from conversations.finance.loan import LoanPayment
from conversations.finance.payoff import DebtPayoff
from conversations.finance.savings import SavingsGrowth

ALL: list[type[Calculator]] = [DebtPayoff, BalanceTransfer, LoanPayment, SavingsGrowth, BudgetSplit]

CALCULATORS = {calculator.kind: calculator for calculator in ALL}
