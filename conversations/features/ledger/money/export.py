"""Plans in a user's export."""

from datetime import date, datetime
from decimal import Decimal
from typing import Self

from conversations.transfer.entries import Entry

from ..models import from_mills
from .models import Plan


class PlanEntry(Entry):
    name: str
    aim: str
    outcome: str
    given: str
    balances: list[Decimal]
    payments: list[Decimal]
    currency: str
    start: date
    accounts: list[str]
    merchant: str
    category: str
    created_at: datetime

    @classmethod
    def of_plan(cls, plan: Plan) -> Self:
        return cls.of(
            plan,
            accounts=[account.name for account in plan.accounts.all()],
            balances=[*map(from_mills, plan.balances)],
            payments=[*map(from_mills, plan.payments)],
        )
