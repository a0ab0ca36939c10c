"""Which figures each calculator takes, and how to ask for one that is missing."""

from dataclasses import dataclass
from decimal import Decimal

from conversations.finance.figures import Kind
from conversations.intent.cues import Cues
from conversations.intent.mentions import Mention
from conversations.intent.words import Words

CUES = Cues(__package__)
AMOUNT, RATE, TERM = Kind.AMOUNT, Kind.RATE, Kind.TERM
# From here up, rates are alike: any of them may be a card's.
HIGH_RATE = 12
# Figures with these roles are background to most sums, and count against none.
ASIDES = {"income", "cost", "needs", "other", "gross", "limit", "original", "price", "saved"}


@dataclass(frozen=True)
class Slot:
    name: str
    """The calculator's field. In a list it is a path, such as debts.0.apr."""
    kind: Kind
    ask: str = ""
    """Empty if the calculator does without it."""
    roles: tuple[str, ...] = ("",)
    """The roles that it takes, best first. An empty one is a figure that no word describes."""
    monthly: bool = False
    typical: int | None = None
    """Only tells apart rates that no word describes. It is never an argument."""
    of_debt: str = ""
    """What a remembered debt calls it."""

    def takes(self, mention: Mention) -> bool:
        comes_round = mention.kind == AMOUNT and mention.period
        is_alike = mention.kind == self.kind and mention.role in self.roles
        return is_alike and (self.monthly or not comes_round)

    @property
    def months_per_unit(self) -> Decimal:
        return Decimal(12 if self.name == "years" else 1)


@dataclass(frozen=True)
class Recipe:
    kind: str
    topics: tuple[str, ...]
    """Its own first."""
    slots: tuple[Slot, ...]
    """Amounts from the largest to the smallest, which is how undescribed ones are shared out."""
    one_of: tuple[str, ...] = ()
    """Slots of which any one is enough."""


BALANCE = Slot("balance", AMOUNT, "the balance", ("debt", ""), of_debt="balance")
APR = Slot("apr", RATE, "the yearly interest rate", ("", "later"), typical=HIGH_RATE, of_debt="apr")
MINIMUM = Slot("minimum", AMOUNT, "", ("minimum",), monthly=True, of_debt="minimum")
PAYMENT = Slot(
    "monthly_payment",
    AMOUNT,
    "how much you can pay each month",
    ("payment", ""),
    monthly=True,
    of_debt="payment",
)

LOAN = Recipe(
    "loan_payment",
    ("loan", "debt"),
    (
        Slot(
            "amount",
            AMOUNT,
            "the amount that you borrow",
            ("debt", "", "original", "price", "payment"),
            of_debt="balance",
        ),
        APR,
        Slot("years", TERM, "the number of years", of_debt="term"),
    ),
)
PAYOFF = Recipe("debt_payoff", ("debt", "loan"), (BALANCE, APR, MINIMUM, PAYMENT))
TRANSFER = Recipe(
    "balance_transfer",
    ("transfer", "debt"),
    (
        BALANCE,
        PAYMENT,
        APR,
        Slot("fee_percent", RATE, "the transfer fee in percent", ("fee", ""), typical=4),
        Slot("promo_apr", RATE, "", ("promo", ""), typical=0),
        Slot("later_apr", RATE, "", ("later", ""), typical=HIGH_RATE),
        Slot("promo_months", TERM, "how many months the offer lasts"),
    ),
)
SAVINGS = Recipe(
    "savings_growth",
    ("savings",),
    (
        Slot("initial", AMOUNT, "what you start with or add each month", ("saved", "down", "")),
        Slot("monthly", AMOUNT, "", ("payment", ""), monthly=True),
        Slot("apr", RATE, "the yearly return", ("", "later")),
        Slot("years", TERM, "the number of years"),
    ),
    one_of=("initial", "monthly"),
)
BUDGET = Recipe(
    "budget_split",
    ("income", "savings"),
    (
        Slot("income", AMOUNT, "your monthly pay after tax", ("income", "", "payment"), True),
        Slot("needs", AMOUNT, "", ("needs",), monthly=True),
        Slot("saved", AMOUNT, "", ("saved",)),
        Slot("fund_months", TERM),
    ),
)

RECIPES = {recipe.kind: recipe for recipe in [LOAN, PAYOFF, TRANSFER, SAVINGS, BUDGET]}


def asked_for(words: Words) -> set[str]:
    """The calculators whose question the message puts."""
    return CUES.names_in(words.message, "asks")
