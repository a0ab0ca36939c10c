from django.core.validators import MinValueValidator
from django.db import models

from conversations.finance.money import DECIMALS, Money
from conversations.models.claim import Category


def currency_choices() -> dict[str, str]:
    return {code: code for code in sorted(DECIMALS)}


class ExpensePolicy(models.Model):
    """What a claim is checked against. There is one row."""

    max_age_days = models.PositiveSmallIntegerField("oldest expense, in days", default=90)
    allows_future_dates = models.BooleanField(default=False)
    warns_of_duplicates = models.BooleanField(
        default=True, help_text="Another claim by the same person, with the same date and amount."
    )

    class Meta:
        verbose_name_plural = "expense policy"

    def __str__(self) -> str:
        return "Expense policy"

    @classmethod
    def current(cls) -> "ExpensePolicy":
        return cls.objects.first() or cls()


class ExpenseLimit(models.Model):
    """The most for one claim. A category has no limit in a currency that has no row."""

    policy = models.ForeignKey(ExpensePolicy, models.CASCADE, related_name="limits")
    category = models.CharField(max_length=20, choices=Category)
    currency = models.CharField(max_length=3, choices=currency_choices)
    amount = models.DecimalField(max_digits=13, decimal_places=2, validators=[MinValueValidator(0)])

    class Meta:
        ordering = ["currency", "category"]
        constraints = [models.UniqueConstraint(fields=["category", "currency"], name="one_limit")]

    def __str__(self) -> str:
        return str(Money(self.amount, self.currency))
