"""What shows a plan's progress: the choices, and the likeliest."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from conversations.finance.standing import Aim, Projection
from conversations.memory.reading.subjects import Nature, thing_of
from conversations.text import listed

from ..categories import Category
from ..models import Account, Statement, to_mills
from ..selection import Selection
from ..totals import add_months, by_merchant
from .accounts import Closing

CATEGORIES = [Category.DEBT, Category.SAVINGS, Category.TRANSFER, Category.HOUSING]
USUAL_CATEGORY = {Aim.PAYOFF: Category.DEBT, Aim.SAVINGS: Category.SAVINGS}
MOST_MERCHANTS = 30
MONTHS_OF_MERCHANTS = 6
# A debt without a name is taken for an account whose balance is within this share of it.
NEAR = Decimal("0.2")


@dataclass(frozen=True)
class Tie:
    """With a category too, it is what is paid into the accounts that counts."""

    accounts: Sequence[Account] = ()
    merchant: str = ""
    category: Category | None = None
    currency: str = ""
    """Empty for the user's usual one."""

    @property
    def is_to_balances(self) -> bool:
        return not (self.merchant or self.category)

    def __str__(self) -> str:
        names = sorted(account.name for account in self.accounts)
        label = f"Balance of {listed(names)}" if names else ""
        if not self.is_to_balances:
            payee = f"“{self.category.label}”" if self.category else self.merchant
            label = f"Money to {listed([*names, payee])}"
        return f"{label} ({self.currency})" if self.currency else label


def choices(owner_id: int, statements: Sequence[Statement]) -> list[Tie]:
    ties = [Tie(category=category) for category in CATEGORIES]
    ties += [Tie([each.account], currency=each.currency) for each in statements]
    if last := max((each.last for each in statements), default=None):
        lately = Selection(first=add_months(last, 1 - MONTHS_OF_MERCHANTS))
        paid = sorted(by_merchant(lately, owner_id), key=lambda total: total.mills)
        ties += [
            Tie(merchant=total.label, currency=total.selection.currency)
            for total in paid[:MOST_MERCHANTS]
            if total.mills < 0 and total.label
        ]
    return ties


def likeliest(projection: Projection, closings: Sequence[Closing]) -> Tie:
    """The accounts that the card is about, and payments for whatever is no account."""
    opening, usual = to_mills(projection.balances[0]), USUAL_CATEGORY[projection.aim]
    if projection.aim == Aim.SAVINGS:
        held = [each for each in closings if each.nature == Nature.HOLDING]
        return _to([each for each in held if each.mills == opening][:1]) or Tie(category=usual)
    owed = [each for each in closings if each.mills < 0]
    if named := [each for each in owed if any(_is_called(each, n) for n in projection.debts)]:
        rest = usual if len(named) < len(projection.debts) else None
        return _to(named, rest) or Tie(category=usual)
    leeway = 0 if any(projection.debts) else opening * NEAR
    guesses = [owed] if len(projection.debts) > 1 else [[each] for each in owed]
    near = [each for each in guesses if abs(opening + sum(c.mills for c in each)) <= leeway]
    return (len(near) == 1 and _to(near[0])) or Tie(category=usual)


def _to(closings: Sequence[Closing], category: Category | None = None) -> Tie | None:
    if len(currencies := {each.statement.currency for each in closings}) != 1:
        return None
    accounts = [each.statement.account for each in closings]
    return Tie(accounts, category=category, currency=currencies.pop())


def _is_called(closing: Closing, name: str) -> bool:
    """A card cuts a long name short."""
    own = closing.statement.account.name.lower()
    is_spelled = bool(name) and own.startswith(name.lower().removesuffix("…"))
    return is_spelled or thing_of(name.lower()).may_be(closing.thing)
