"""Where the user stands, for pages other than Money too."""

from decimal import Decimal
from typing import Any

from django import template
from django.contrib.auth.models import User
from django.utils.html import format_html
from django.utils.safestring import SafeString

from conversations.finance.money import Money

from ..models import RecurringCharge, Statement, from_mills
from ..money import plans
from ..money.position import Position
from ..selection import Selection

register = template.Library()


@register.filter
def in_currency(amount: Decimal, currency: str) -> Money:
    return Money(amount, currency)


@register.filter
def unsigned(money: Money) -> Money:
    return Money(abs(money.amount), money.currency)


@register.filter
def prominent(money: Money) -> SafeString:
    return format_html("<strong>{}<span> {}</span></strong>", bare(money), money.currency)


@register.filter
def bare(money: Money) -> str:
    return str(money).removesuffix(f" {money.currency}")


@register.inclusion_tag("ledger/money/parts.html#charge")
def recurring_charge(charge: RecurringCharge) -> dict[str, Any]:
    earlier = charge.earlier_mills
    return {
        "charge": charge,
        "price": Money(from_mills(charge.mills), charge.currency),
        "earlier": earlier and Money(from_mills(earlier), charge.currency),
        "selection": Selection(merchant=charge.merchant, currency=charge.currency),
    }


@register.inclusion_tag("ledger/money/slots.html#glance")
def at_a_glance(user: User) -> dict[str, Any]:
    position = Position(user.pk)
    return {"position": position, "plans": plans.followed(user.plans.all()[:1], position)}


@register.inclusion_tag("ledger/money/slots.html#news")
def plan_news(statement: Statement) -> dict[str, Any]:
    """For an import's outcome: the plans that this statement has something to say about."""
    begun = statement.owner.plans.filter(start__lte=statement.last)
    if not begun.exists():
        return {}
    followed = plans.followed(begun, Position(statement.owner_id, with_facts=False))
    return {"plans": [each for each in followed if each.draws_on(statement)]}
