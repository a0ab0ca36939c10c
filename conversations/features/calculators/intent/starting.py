"""Starting a calculator from where the user stands."""

from dataclasses import replace

from conversations.finance.figures import Kind
from conversations.finance.standing import Balance, Sourced, Standing
from conversations.intent.brands import brands_differ
from conversations.intent.cues import COMMON

from ..kinds.calculator import money, percent
from ..kinds.payoff import MAX_DEBTS
from . import debts
from .filling import Filling, Given, row_called
from .recipes import BUDGET, PAYMENT, PAYOFF, SAVINGS, TRANSFER, Recipe


def started(recipe: Recipe, standing: Standing, question: str = "") -> Filling:
    """With the debts that the question is about. A new loan starts from nothing."""
    possible = [_debt(debt) for debt in standing.debts if _may_be_meant(debt, question)]
    owed = debts.known(question, possible)[:MAX_DEBTS]
    if recipe == PAYOFF and owed:
        return debts.as_payoff(owed)
    if recipe == TRANSFER and len(cards := [debt for debt in owed if debt.kind == "card"]) == 1:
        given = cards[0].given
        return Filling(
            recipe,
            {slot.name: given[slot.of_debt] for slot in recipe.slots if slot.of_debt in given},
        )
    if recipe == SAVINGS:
        return Filling(recipe, _given(initial=standing.saved, monthly=standing.saving))
    if recipe == BUDGET:
        return Filling(
            recipe, _given(income=standing.income, needs=standing.needs, saved=standing.saved)
        )
    return Filling(recipe)


def topped_up(filling: Filling, standing: Standing, question: str) -> Filling:
    """What the user has said stays, even if it is in doubt."""
    start = started(filling.recipe, standing, question)
    own = _among(filling, start.debts) if len(start.debts) > len(filling.debts) == 1 else filling
    if _is_about_another(own, start):
        return filling
    if not any(slot.name in start.given for slot in own.missing):
        return filling
    return replace(start, given=start.given | own.given)


def _among(filling: Filling, names: list[str]) -> Filling:
    """A rate with no balance goes to the debt that it names. A vague one is asked for again."""
    if filling.slots[0].name in filling.given:
        return filling
    row = row_called(filling.debts[0], names)
    given = {
        name.replace("debts.0.", row): each
        for name, each in filling.given.items()
        if row or name == PAYMENT.name
    }
    return Filling(filling.recipe, given, names)


def _is_about_another(filling: Filling, start: Filling) -> bool:
    """A balance of the user's own may be any debt's."""
    if len(filling.debts) != len(start.debts):
        return True
    if any(map(brands_differ, filling.debts, start.debts)):
        return True
    principals = [slot.name for slot in filling.slots if slot.of_debt == "balance"]
    return any(
        name not in start.given or start.given[name].value != filling.given[name].value
        for name in principals or [filling.slots[0].name]
        if name in filling.given
    )


def _may_be_meant(debt: Balance, question: str) -> bool:
    asks_of_a_loan = "loan" in COMMON.names_in(question, "topic")
    is_a_loan = debt.kind not in ("card", "overdraft")
    return (is_a_loan or not asks_of_a_loan) and not brands_differ(debt.name, question)


def _debt(debt: Balance) -> debts.Debt:
    named = COMMON.names_in(debt.kind.replace("_", " "), "debt")
    given = _given(balance=debt.amount, minimum=debt.minimum, payment=debt.payment)
    return debts.Debt(
        min(named, default="other"), debt.name, given | _given(Kind.RATE, apr=debt.apr)
    )


def _given(kind: Kind = Kind.AMOUNT, /, **figures: Sourced | None) -> dict[str, Given]:
    spell = percent if kind == Kind.RATE else money
    return {
        name: Given(figure.value, spell(figure.value), origin=figure.origin)
        for name, figure in figures.items()
        if figure
    }
