"""Saving a card as a plan, and choosing what shows its progress."""

from collections.abc import Iterable
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.http import Http404
from django.shortcuts import get_object_or_404

from conversations import locks
from conversations.errors import Refused
from conversations.finance.standing import Aim, Projection
from conversations.memory.reading.subjects import Nature, thing_of
from conversations.models import Profile
from conversations.seam import features
from conversations.text import listed, one_line

from ..categories import Category
from ..models import to_mills
from ..totals import end_of_month
from .accounts import Closing, closings
from .coverage import QUIET_DAYS
from .models import Plan
from .position import Position
from .progress import Progress


def draft(user: User, card_id: int, position: Position) -> Plan:
    """Not yet saved. It follows the accounts that the card is about, or else payments."""
    projections = (feature.projection(user, card_id) for feature in features())
    if not (projection := next(filter(None, projections), None)):
        raise Http404
    plan = Plan(
        owner=user,
        name=one_line(_name(projection), Plan.NAME_LENGTH),
        aim=projection.aim,
        outcome=projection.outcome,
        given=projection.given,
        balances=[to_mills(balance) for balance in projection.balances],
        payments=[to_mills(payment) for payment in projection.payments],
        start=Profile.of(user.pk).today(),
    )
    accounts = _accounts(projection, closings(position.statements))
    if not accounts:
        plan.category = Category.DEBT if plan.aim == Aim.PAYOFF else Category.SAVINGS
        return plan
    plan.accounts = sorted(each.statement.account.name for each in accounts)
    plan.currency = accounts[0].statement.currency
    if sum(abs(each.mills) for each in accounts) == plan.balances[0]:
        # The card began from the statements, so the plan begins where they end.
        last = max(each.statement.last for each in accounts)
        ends_a_month = end_of_month(last) - last <= QUIET_DAYS
        plan.start = (end_of_month(last) if ends_a_month else last) + timedelta(1)
    return plan


def _name(projection: Projection) -> str:
    if projection.aim == Aim.SAVINGS:
        return "Savings plan"
    names = list(projection.debts)
    return f"Pay off {listed(names)}" if all(names) else "Payoff plan"


def _accounts(projection: Projection, accounts: list[Closing]) -> list[Closing]:
    opening = to_mills(projection.balances[0])
    if projection.aim == Aim.SAVINGS:
        held = [each for each in accounts if each.nature == Nature.HOLDING]
        return [each for each in held if opening and each.mills == opening][:1]
    owed = [each for each in accounts if each.mills < 0]
    named = [each for each in owed if any(_is_called(each, name) for name in projection.debts)]
    for guess in [named, owed, *([each] for each in owed)]:
        is_exact = -sum(each.mills for each in guess) == opening
        is_each_debt = guess is named and len(named) == len(projection.debts)
        if (is_exact or is_each_debt) and len({each.statement.currency for each in guess}) == 1:
            return guess
    return []


def _is_called(account: Closing, name: str) -> bool:
    return thing_of(name.lower()).may_be(account.thing)


@transaction.atomic
def save(plan: Plan) -> None:
    locks.on_user(plan.owner_id)
    if not plan.pk and plan.owner.plans.count() >= Plan.MOST:
        raise Refused(f"You can keep up to {Plan.MOST} plans. Remove one on the Money page.")
    plan.save()


def owned(user: User, plan_id: int) -> Plan:
    return get_object_or_404(Plan, owner=user, pk=plan_id)


def followed(plans: Iterable[Plan], position: Position) -> list[Progress]:
    return [Progress(plan, position.statements, position.usual) for plan in plans]
