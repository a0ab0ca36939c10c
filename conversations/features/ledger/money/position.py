"""Where a user stands, from their statements and what is remembered of them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from functools import cached_property

from conversations.finance.money import Money
from conversations.finance.standing import Balance, Standing
from conversations.intent.brands import brands_differ
from conversations.memory.reading.subjects import Nature, thing_of

from ..models import Statement
from ..selection import Selection
from ..totals import by_currency
from . import remembered
from .accounts import Closing, closings, statements_of
from .averages import ordinary_month
from .coverage import whole_months


class Position:
    """Each part is worked out when it is first wanted."""

    def __init__(self, owner_id: int, *, with_facts: bool = True, currency: str = "") -> None:
        self.owner_id = owner_id
        self.statements = statements_of(owner_id)
        self.told = remembered.told_by(owner_id) if with_facts else []
        self.currencies = self._currencies()
        self.usual = next(iter(self.currencies), "") or remembered.usual_currency(self.told)
        self.currency = currency if currency in self.currencies else self.usual

    def _currencies(self) -> list[str]:
        """The most used first. Only a statement with several needs its rows looked at."""
        rows: Counter[str] = Counter()
        for statement in self.statements:
            rows[statement.currency] += statement.added
        if "" in rows:
            return [total.label for total in by_currency(Selection(), self.owner_id)]
        return sorted(rows, key=lambda currency: (-rows[currency], currency))

    @cached_property
    def in_currency(self) -> list[Statement]:
        return [each for each in self.statements if each.currency in ("", self.currency)]

    @cached_property
    def months(self) -> list[date]:
        return whole_months(self.in_currency)

    @cached_property
    def ordinary(self) -> Standing:
        return ordinary_month(self.owner_id, self.currency, self.months)

    @cached_property
    def standing(self) -> Standing:
        """What was earned and spent comes before what was said about it."""
        month = self.ordinary
        told = [each for each in self.told if each.currency(self.usual) == self.currency]
        stated_costs = remembered.by_the_month(told, "expenses")
        saved = {each.kind: each.amount for each in self.holdings if each.currency == self.currency}
        return replace(
            month,
            income=month.income or remembered.by_the_month(told, "take_home", "income"),
            spending=month.spending or stated_costs,
            needs=month.needs if month.income else stated_costs,
            saved=saved.get("savings") or saved.get("emergency_fund"),
            debts=[debt for debt in self.debts if debt.currency == self.currency],
        )

    @property
    def left(self) -> Money | None:
        """Of an ordinary month's income. It is negative if more is spent."""
        if self.ordinary.spending and not self.ordinary.income:
            return None  # The statements lack the main account, and so most of the spending.
        income, spending = self.standing.income, self.standing.spending
        return Money(income.value - spending.value, self.currency) if income and spending else None

    @property
    def owed(self) -> list[Money]:
        sums = dict.fromkeys([debt.currency for debt in self.debts], Decimal(0))
        for debt in self.debts:
            sums[debt.currency] += debt.amount.value
        return [Money(amount, currency) for currency, amount in sums.items()]

    @cached_property
    def debts(self) -> list[Balance]:
        debts = self._balances(Nature.DEBT)
        # "I am 12,000 in debt" is the sum of the others, and not one more.
        vague = [each for each in debts if each.kind == "debt" and not thing_of(each.name).words]
        return [each for each in debts if each not in vague] or vague

    @cached_property
    def holdings(self) -> list[Balance]:
        return self._balances(Nature.HOLDING)

    @property
    def goals(self) -> list[remembered.Told]:
        return [each for each in self.told if each.topic.nature == Nature.GOAL]

    @property
    def other_facts(self) -> list[remembered.Told]:
        return [each for each in self.told if each.topic.nature in (Nature.INCOME, Nature.COST)]

    def _balances(self, nature: Nature) -> list[Balance]:
        """An account and a fact about it are one entry, with the later of their two amounts."""
        told = dict(remembered.balances(self.told, nature, self.usual))
        accounts = [each for each in closings(self.statements) if each.nature == nature]
        balances = []
        for account in accounts:
            payment = account.usual_payment(self.statements) if nature == Nature.DEBT else None
            balance = account.balance(payment)
            if about := self._about(account, accounts):
                terms = remembered.terms_of(about[0].thing, self.told)
                balance = replace(
                    balance,
                    apr=terms.get("apr"),
                    minimum=terms.get("minimum"),
                    payment=terms.get("payment", payment),
                )
            for each in about:
                if (stated := told.pop(each, None)) and each.day > account.statement.last:
                    balance = replace(balance, amount=stated.amount)
            balances.append(balance)
        standing = (each for each in [*balances, *told.values()] if each.amount.value)
        return sorted(standing, key=lambda each: (each.currency, -each.amount.value))

    def _about(self, account: Closing, accounts: Sequence[Closing]) -> list[remembered.Told]:
        """The facts that name it, or else those about the only thing of its kind."""
        thing, currency = account.thing, account.statement.currency
        alike = [
            each
            for each in self.told
            if each.topic == thing.topic and each.currency(currency) == currency
        ]
        names = {each.thing.words for each in alike}
        named = {words for words in names if words and words <= thing.words}
        if not named and sum(each.thing.topic == thing.topic for each in accounts) == 1:
            name = account.statement.account.name
            named = {e.thing.words for e in alike if not brands_differ(name, e.fact.subject)}
        return [each for each in alike if each.thing.words in named] if len(named) == 1 else []
