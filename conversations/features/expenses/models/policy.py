"""What an admin sets: the checks, the rates, and who approves and pays."""

from django.conf import settings
from django.contrib.auth.models import Group
from django.core.validators import MinValueValidator
from django.db import models
from django.db.models import F, Q

from conversations.finance.currencies import DECIMALS
from conversations.finance.money import Money

from .choices import Category


def currency_choices() -> dict[str, str]:
    return {code: code for code in sorted(DECIMALS)}


class ExpensePolicy(models.Model):
    """What a claim is checked against. There is one row."""

    class OnBreach(models.TextChoices):
        BLOCK = "block", "It cannot be submitted"
        ASK = "ask", "It needs a reason, which the approver sees"

    currency = models.CharField(
        "home currency",
        max_length=3,
        choices=currency_choices,
        blank=True,
        help_text="A claim in another then needs its exchange rate, or what the card was charged.",
    )
    on_breach = models.CharField(
        "a claim that breaks a limit", max_length=5, choices=OnBreach, default=OnBreach.BLOCK
    )
    approvers = models.ForeignKey(
        Group,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        help_text="They decide for an employee who has no active approver.",
    )
    payers = models.ForeignKey(Group, models.SET_NULL, null=True, blank=True, related_name="+")
    max_age_days = models.PositiveSmallIntegerField("oldest expense, in days", default=90)
    allows_future_dates = models.BooleanField(default=False)
    warns_of_duplicates = models.BooleanField(
        default=True, help_text="Another claim by the same person, with the same date and amount."
    )

    class Meta:
        app_label = "conversations"
        verbose_name_plural = "expense policy"

    def __str__(self) -> str:
        return "Expense policy"

    @classmethod
    def current(cls) -> "ExpensePolicy":
        return cls.objects.first() or cls()


class Threshold(models.Model):
    currency = models.CharField(max_length=3, choices=currency_choices)
    amount = models.DecimalField(max_digits=13, decimal_places=2, validators=[MinValueValidator(0)])

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return str(Money(self.amount, self.currency))


class ExpenseLimit(Threshold):
    """The most for one claim. A category has no limit in a currency that has no row."""

    policy = models.ForeignKey(ExpensePolicy, models.CASCADE, related_name="limits")
    category = models.CharField(max_length=20, choices=Category)

    class Meta:
        app_label = "conversations"
        ordering = ["currency", "category"]
        constraints = [models.UniqueConstraint(fields=["category", "currency"], name="one_limit")]


class DailyLimit(Threshold):
    """The most for one person's claims of a day. A stay is spread over its nights."""

    policy = models.ForeignKey(ExpensePolicy, models.CASCADE, related_name="daily_limits")
    category = models.CharField(max_length=20, choices=Category)

    class Meta:
        app_label = "conversations"
        ordering = ["currency", "category"]
        constraints = [
            models.UniqueConstraint(fields=["category", "currency"], name="one_daily_limit")
        ]


class ReceiptThreshold(Threshold):
    """A claim above it needs a receipt."""

    policy = models.ForeignKey(ExpensePolicy, models.CASCADE, related_name="receipt_thresholds")

    class Meta:
        app_label = "conversations"
        ordering = ["currency"]
        constraints = [models.UniqueConstraint(fields=["currency"], name="one_receipt_threshold")]


class ExpenseRate(models.Model):
    """Mileage, or a daily allowance."""

    class Unit(models.TextChoices):
        KILOMETRE = "km", "kilometre"
        MILE = "mile", "mile"
        DAY = "day", "day"

    policy = models.ForeignKey(ExpensePolicy, models.CASCADE, related_name="rates")
    name = models.CharField(max_length=60, unique=True, help_text="Such as Car, or Day in Germany.")
    unit = models.CharField(max_length=4, choices=Unit)
    price = models.DecimalField(max_digits=10, decimal_places=4, validators=[MinValueValidator(0)])
    currency = models.CharField(max_length=3, choices=currency_choices)

    class Meta:
        app_label = "conversations"
        ordering = ["id"]

    def __str__(self) -> str:
        return (
            f"{self.name}: {self.price.normalize():f} {self.currency} a {self.get_unit_display()}"
        )

    @property
    def category(self) -> Category:
        return Category.MEALS if self.unit == self.Unit.DAY else Category.TRANSPORT


class ReportingLine(models.Model):
    employee = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="reporting_line"
    )
    approver = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")

    class Meta:
        app_label = "conversations"
        verbose_name = "employee's approver"
        verbose_name_plural = "employees' approvers"
        constraints = [
            models.CheckConstraint(
                condition=~Q(employee=F("approver")),
                name="nobody_approves_their_own",
                violation_error_message="Nobody approves their own claims. Choose someone else.",
            )
        ]

    def __str__(self) -> str:
        return f"{self.approver} approves for {self.employee}"
