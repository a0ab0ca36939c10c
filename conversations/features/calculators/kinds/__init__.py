"""Every calculator. One that is listed here has a tool, a form and a card. None needs Django."""

from .balance_transfer import BalanceTransfer
from .budget import BudgetSplit
from .calculator import Calculator
from .loan import LoanPayment
from .payoff import DebtPayoff
from .savings import SavingsGrowth

ALL: list[type[Calculator]] = [DebtPayoff, BalanceTransfer, LoanPayment, SavingsGrowth, BudgetSplit]

CALCULATORS = {calculator.kind: calculator for calculator in ALL}
