"""Saving a card as a plan, and choosing what shows its progress."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from conversations import locks
from conversations.errors import Refused
from conversations.finance.standing import Aim, Projection
from conversations.models import Profile
from conversations.seam import features
from conversations.text import listed, one_line

from ..models import to_mills
from ..totals import end_of_month
from .accounts import closings, statements_of
from .coverage import QUIET_DAYS
from .models import Plan
from .position import Position
from .progress import Progress
from .ties import Tie, likeliest


def draft(user: User, card_id: int) -> tuple[Plan, Tie]:
    """Not yet saved."""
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
    latest = closings(statements_of(user.pk))
    tie = likeliest(projection, latest)
    tied = [each for each in latest if each.statement.account in tie.accounts]
    if tied and sum(abs(each.mills) for each in tied) == plan.balances[0]:
        # The card began from the statements, so the plan begins where they end.
        last = max(each.statement.last for each in tied)
        ends_a_month = end_of_month(last) - last <= QUIET_DAYS
        plan.start = (end_of_month(last) if ends_a_month else last) + timedelta(1)
    return plan, tie


def _name(projection: Projection) -> str:
    if projection.aim == Aim.SAVINGS:
        return "Savings plan"
    names = list(projection.debts)
    return f"Pay off {listed(names)}" if all(names) else "Payoff plan"


@transaction.atomic
def save(plan: Plan, tie: Tie) -> None:
    locks.on_user(plan.owner_id)
    if not plan.pk and plan.owner.plans.count() >= Plan.MOST:
        raise Refused(f"You can keep up to {Plan.MOST} plans. Remove one on the Money page.")
    plan.merchant, plan.category, plan.currency = tie.merchant, tie.category or "", tie.currency
    plan.save()
    plan.accounts.set(tie.accounts)


def owned(user: User, plan_id: int) -> Plan:
    return get_object_or_404(Plan, owner=user, pk=plan_id)


def followed(plans: QuerySet[Plan], position: Position) -> list[Progress]:
    plans = plans.prefetch_related("accounts")
    return [Progress(plan, position.statements, position.usual) for plan in plans]
