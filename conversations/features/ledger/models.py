from decimal import Decimal
from typing import Self

from django.conf import settings
from django.db import models
from django.utils import timezone

from conversations.finance.currencies import DECIMALS
from conversations.finance.money import Money
from conversations.models import StoredFile

from .categories import NOT_SPENDING, Category, Odds


def to_mills(amount: Decimal) -> int:
    """Thousandths of a unit, which hold any currency. SQLite would add decimals as floats."""
    return int(amount.scaleb(3))


def from_mills(mills: int) -> Decimal:
    return Decimal(mills).scaleb(-3)


def as_decimal_string(mills: int, currency: str) -> str:
    """With the currency's decimals, or with three if those would round it."""
    places = DECIMALS.get(currency, 2)
    return f"{from_mills(mills):.{3 if mills % 10 ** max(3 - places, 0) else places}f}"


class Account(models.Model):
    NAME_LENGTH = 100

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="accounts")
    name = models.CharField(max_length=NAME_LENGTH)
    number = models.CharField(max_length=NAME_LENGTH, blank=True, help_text="As its files give it.")
    is_card = models.BooleanField(default=False)


class Layout(models.Model):
    """What the user has said of the files that look alike."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="layouts")
    digest = models.CharField(max_length=100)
    example = models.CharField(max_length=StoredFile.NAME_LENGTH, help_text="A file's name.")
    date_order = models.CharField(max_length=3, blank=True)
    sign = models.CharField(max_length=8, blank=True)
    columns = models.JSONField(default=dict, blank=True)
    currencies = models.JSONField(default=list, blank=True, help_text="All that were named.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["owner", "digest"], name="one_layout")]


class ShownStatements(models.Manager["Statement"]):
    def get_queryset(self) -> models.QuerySet["Statement"]:
        return super().get_queryset().filter(is_shown=True)


class Statement(models.Model):
    """One import. It outlives its file, and goes when the user undoes it."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="statements")
    account = models.ForeignKey(Account, models.CASCADE, related_name="statements")
    file = models.OneToOneField(StoredFile, models.SET_NULL, null=True, blank=True)
    name = models.CharField(max_length=StoredFile.NAME_LENGTH)
    layout = models.CharField(max_length=100, blank=True)
    currency = models.CharField(max_length=3, blank=True, help_text="Empty if it has several.")
    first = models.DateField()
    last = models.DateField()
    rows = models.PositiveIntegerField(default=0)
    added = models.PositiveIntegerField(default=0)
    closing_mills = models.BigIntegerField(null=True, blank=True, help_text="Negative if owed.")
    is_shown = models.BooleanField(default=True, help_text="Not while its rows come or go.")
    created_at = models.DateTimeField(default=timezone.now)

    objects = ShownStatements()
    even_hidden = models.Manager["Statement"]()


class TransactionQuerySet(models.QuerySet["Transaction"]):
    def owned_by(self, owner_id: int) -> Self:
        """Always begin here: it leaves out an import that is still under way."""
        hidden = Statement.even_hidden.filter(owner=owner_id, is_shown=False)
        return self.filter(owner=owner_id).exclude(statement__in=hidden)

    def spending(self) -> Self:
        """With refunds, which lower their category's total."""
        return self.exclude(category__in=NOT_SPENDING)

    def income(self) -> Self:
        return self.filter(category=Category.INCOME)


class Transaction(models.Model):
    """Its `payee` and `guess` are read from its words. Rules and transfers give what is shown."""

    DESCRIPTION_LENGTH = 500
    MERCHANT_LENGTH = 100

    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="transactions", db_index=False
    )
    account = models.ForeignKey(Account, models.CASCADE, related_name="transactions")
    statement = models.ForeignKey(Statement, models.CASCADE, related_name="transactions")
    date = models.DateField()
    mills = models.BigIntegerField(help_text="Negative when money leaves the user.")
    currency = models.CharField(max_length=3)
    description = models.CharField(max_length=DESCRIPTION_LENGTH)
    payee = models.CharField(max_length=MERCHANT_LENGTH)
    guess = models.CharField(max_length=20, choices=Category)
    transfer_odds = models.PositiveSmallIntegerField(choices=Odds, default=Odds.NONE)
    merchant = models.CharField(max_length=MERCHANT_LENGTH)
    category = models.CharField(max_length=20, choices=Category)

    objects = TransactionQuerySet.as_manager()

    class Meta:
        # Each holds all that a sum needs, which then never reads the table.
        indexes = [
            models.Index(
                fields=["owner", "date", "currency", "category", "merchant", "mills", "statement"],
                name="transactions_by_date",
            ),
            models.Index(
                fields=["owner", "merchant", "currency", "category", "date", "mills", "statement"],
                name="transactions_by_merchant",
            ),
        ]

    @property
    def amount(self) -> Decimal:
        return from_mills(self.mills)

    @property
    def money(self) -> Money:
        return Money(self.amount, self.currency)


class Overlap(models.Model):
    """A further statement that has a row, and so keeps it when the first is undone."""

    statement = models.ForeignKey(Statement, models.CASCADE, related_name="overlaps")
    # With a cascade, Django would load every row of an account that it deletes.
    transaction = models.ForeignKey(Transaction, models.DO_NOTHING, related_name="overlaps")


class Rule(models.Model):
    """A correction. What a payee pays the user has a rule apart from what the user pays them."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="ledger_rules")
    payee = models.CharField(max_length=Transaction.MERCHANT_LENGTH)
    is_for_income = models.BooleanField()
    merchant = models.CharField(max_length=Transaction.MERCHANT_LENGTH, blank=True)
    category = models.CharField(max_length=20, choices=Category, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["owner", "payee", "is_for_income"], name="one_rule")
        ]


class RecurringCharge(models.Model):
    """Found again whenever the ledger changes."""

    class Period(models.TextChoices):
        WEEK = "week"
        FORTNIGHT = "fortnight"
        MONTH = "month"
        QUARTER = "quarter"
        YEAR = "year"

    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="recurring_charges"
    )
    merchant = models.CharField(max_length=100)
    category = models.CharField(max_length=20, choices=Category)
    currency = models.CharField(max_length=3)
    period = models.CharField(max_length=9, choices=Period)
    mills = models.BigIntegerField(help_text="The latest price, as a positive number.")
    earlier_mills = models.BigIntegerField(null=True, blank=True, help_text="If it has risen.")
    rose_on = models.DateField(null=True, blank=True)
    last = models.DateField()
    has_ended = models.BooleanField(default=False)
