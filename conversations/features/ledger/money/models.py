from datetime import date, timedelta

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from conversations.finance.standing import Aim
from conversations.text import listed

from ..categories import Category
from ..totals import add_months, end_of_month


class Plan(models.Model):
    """What a card expected when it was saved. It needs neither the card nor its conversation."""

    MOST = 20
    NAME_LENGTH = 60

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="plans")
    name = models.CharField(max_length=NAME_LENGTH)
    aim = models.CharField(max_length=7, choices=[(aim.value, aim.value) for aim in Aim])
    outcome = models.TextField()
    given = models.TextField()
    balances = models.JSONField(help_text="In mills: at the start, then at each month's end.")
    payments = models.JSONField(help_text="In mills, for each month.")
    currency = models.CharField(max_length=3, blank=True, help_text="Empty for the usual one.")
    start = models.DateField()
    # It follows the first of these three that it has.
    accounts = models.JSONField(default=list, help_text="By name, which outlasts an undone import.")
    merchant = models.CharField(max_length=100, blank=True)
    category = models.CharField(max_length=20, choices=Category, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-created_at", "-id"]

    def get_absolute_url(self) -> str:
        return reverse("money", fragment=f"plan-{self.pk}")

    @property
    def tie(self) -> str:
        if self.accounts:
            return f"Balance of {listed(self.accounts)}"
        if self.merchant:
            return f"Payments to {self.merchant}"
        return f"Money out as “{Category(self.category).label}”"

    def month(self, index: int) -> tuple[date, date]:
        """Its first and last days. Months run from the start, as a card's statements do."""
        return self._months_on(index), self._months_on(index + 1) - timedelta(1)

    def _months_on(self, count: int) -> date:
        month = add_months(self.start, count)
        return min(month + timedelta(self.start.day - 1), end_of_month(month))

    @property
    def end(self) -> date:
        return self.month(len(self.payments) - 1)[1]
