"""What the statements say that each account owes or holds."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db.models import Sum

from conversations.finance.standing import Balance, Sourced
from conversations.memory.reading.subjects import Nature, Thing, thing_of, topic

from ..categories import Category
from ..models import Statement, TransactionQuerySet, from_mills
from ..selection import Selection
from .averages import average, in_months
from .coverage import whole_months


@dataclass(frozen=True)
class Closing:
    """An account's latest balance in one currency."""

    statement: Statement
    mills: int

    @property
    def nature(self) -> Nature:
        return Nature.DEBT if self.mills < 0 or self.statement.account.is_card else Nature.HOLDING

    @property
    def thing(self) -> Thing:
        """As memory would file the account."""
        named = thing_of(self.statement.account.name.lower())
        if self.statement.account.is_card:
            return Thing(topic("card"), "", named.words)
        if named.topic and named.topic.nature == self.nature:
            return Thing(named.topic, "", named.words)
        return Thing(topic("overdraft" if self.mills < 0 else "checking"), "", named.words)

    def balance(self, payment: Sourced | None = None) -> Balance:
        statement, day, kind = self.statement, self.statement.last, self.thing.topic
        rows = Selection(account=statement.account_id, currency=statement.currency, last=day)
        size = max(-self.mills, 0) if self.nature == Nature.DEBT else self.mills
        amount = Sourced(
            from_mills(size), f"statement to {day.day} {day:%b %Y}", rows.get_absolute_url()
        )
        name = statement.account.name
        return Balance(name, statement.currency, amount, kind.key if kind else "", payment=payment)

    def usual_payment(self, statements: Sequence[Statement]) -> Sourced | None:
        """What goes into it in a month."""
        account, currency = self.statement.account, self.statement.currency
        months = whole_months(each for each in statements if each.account_id == account.pk)
        if not months or self.thing.topic == topic("overdraft"):
            return None
        selection = Selection(account=account.pk, currency=currency)
        paid = paid_in(selection.rows(account.owner_id)).filter(in_months(months))
        return average(int(paid.aggregate(sum=Sum("mills", default=0))["sum"]), months, selection)


def paid_in(rows: TransactionQuerySet) -> TransactionQuerySet:
    """A shop's refund is no payment."""
    return rows.filter(
        mills__gt=0, category__in=[Category.TRANSFER, Category.DEBT, Category.INCOME]
    )


def closings(statements: Iterable[Statement]) -> list[Closing]:
    latest = {
        (each.account_id, each.currency): Closing(each, each.closing_mills)
        for each in sorted(statements, key=lambda each: (each.last, each.pk))
        if each.closing_mills is not None and each.currency
    }
    return list(latest.values())


def statements_of(owner_id: int) -> list[Statement]:
    return list(Statement.objects.filter(owner=owner_id).select_related("account"))
