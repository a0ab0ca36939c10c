"""The ledger in a user's export and in the API. Import does not read it back."""

import datetime
from collections.abc import AsyncIterable, AsyncIterator, Callable
from typing import Any, Self

from django.contrib.auth.models import User
from django.db.models import QuerySet

from conversations.transfer.entries import Entry

from .models import RecurringCharge, Statement, Transaction, as_decimal_string

ROWS_PER_QUERY = 2000


class AccountEntry(Entry):
    id: int
    name: str
    number: str
    is_card: bool


class StatementEntry(Entry):
    statement_id: int
    account_id: int
    name: str
    layout: str
    currency: str
    first: datetime.date
    last: datetime.date
    rows: int
    added: int
    closing_balance: str | None = None
    created_at: datetime.datetime

    @classmethod
    def of_row(cls, row: Statement) -> Self:
        closing = _amount(row.closing_mills, row.currency)
        return cls.of(row, statement_id=row.pk, closing_balance=closing)


class TransactionEntry(Entry):
    id: int
    date: datetime.date
    amount: str
    currency: str
    description: str
    merchant: str
    category: str
    account_id: int
    statement_id: int

    @classmethod
    def of_row(cls, row: Transaction) -> Self:
        return cls.of(row, amount=_amount(row.mills, row.currency))


class RuleEntry(Entry):
    payee: str
    is_for_income: bool
    merchant: str
    category: str


class LayoutEntry(Entry):
    digest: str
    example: str
    date_order: str
    sign: str
    columns_from_zero: dict[str, int]
    currencies: list[str]


class ChargeEntry(Entry):
    merchant: str
    category: str
    currency: str
    period: str
    amount: str
    earlier_amount: str | None = None
    rose_on: datetime.date | None = None
    last: datetime.date
    has_ended: bool

    @classmethod
    def of_row(cls, row: RecurringCharge) -> Self:
        earlier = _amount(row.earlier_mills, row.currency)
        return cls.of(row, amount=_amount(row.mills, row.currency), earlier_amount=earlier)


def lists_of(user: User) -> dict[str, AsyncIterable[Entry]]:
    return {
        "accounts": _entries(user.accounts.all(), AccountEntry.of),
        "statements": _entries(user.statements.all(), StatementEntry.of_row),
        "transactions": _entries(Transaction.objects.owned_by(user.pk), TransactionEntry.of_row),
        "recurringCharges": _entries(user.recurring_charges.all(), ChargeEntry.of_row),
        "merchantRules": _entries(user.ledger_rules.all(), RuleEntry.of),
        "statementLayouts": _entries(
            user.layouts.all(), lambda row: LayoutEntry.of(row, columns_from_zero=row.columns)
        ),
    }


async def _entries(rows: QuerySet, entry_of: Callable[[Any], Entry]) -> AsyncIterator[Entry]:
    async for row in rows.order_by("pk").aiterator(ROWS_PER_QUERY):
        yield entry_of(row)


def _amount(mills: int | None, currency: str) -> str | None:
    return None if mills is None else as_decimal_string(mills, currency)
