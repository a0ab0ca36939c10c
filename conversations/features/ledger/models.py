from decimal import Decimal
from typing import Self

from django.conf import settings
from django.db import models
from django.utils import timezone

from conversations.models import StoredFile

from .categories import Category


def to_mills(amount: Decimal) -> int:
    """Thousandths of a unit, which hold any currency. SQLite would add decimals as floats."""
    return int(amount.scaleb(3))


def from_mills(mills: int) -> Decimal:
    return Decimal(mills).scaleb(-3)


class Account(models.Model):
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="accounts")
    name = models.CharField(max_length=100)
    is_card = models.BooleanField(default=False)


class Statement(models.Model):
    """One import. It outlives its file, and goes when the user undoes it."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="statements")
    account = models.ForeignKey(Account, models.CASCADE, related_name="statements")
    file = models.OneToOneField(StoredFile, models.SET_NULL, null=True, blank=True)
    name = models.CharField(max_length=StoredFile.NAME_LENGTH)
    currency = models.CharField(max_length=3, blank=True, help_text="Empty if it has several.")
    first = models.DateField()
    last = models.DateField()
    closing_mills = models.BigIntegerField(null=True, blank=True, help_text="Negative if owed.")
    created_at = models.DateTimeField(default=timezone.now)


class TransactionQuerySet(models.QuerySet["Transaction"]):
    def owned_by(self, owner_id: int) -> Self:
        """Always begin here: it leaves out an import that is still under way."""
        return self.filter(owner=owner_id)

    def spending(self) -> Self:
        """With refunds, which lower their category's total."""
        return self.exclude(category__in=[Category.INCOME, Category.TRANSFER, Category.SAVINGS])

    def income(self) -> Self:
        return self.filter(category=Category.INCOME)


class Transaction(models.Model):
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="transactions")
    account = models.ForeignKey(Account, models.CASCADE, related_name="transactions")
    date = models.DateField()
    mills = models.BigIntegerField(help_text="Negative when money leaves the user.")
    currency = models.CharField(max_length=3)
    description = models.CharField(max_length=500)
    merchant = models.CharField(max_length=100)
    category = models.CharField(max_length=20, choices=Category)

    objects = TransactionQuerySet.as_manager()

    @property
    def amount(self) -> Decimal:
        return from_mills(self.mills)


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
