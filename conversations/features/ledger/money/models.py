from datetime import date, timedelta

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from conversations.finance.standing import Aim

from ..categories import Category
from ..models import Account
from ..totals import add_months, end_of_month
from .ties import USUAL_CATEGORY, Tie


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
    accounts = models.ManyToManyField(Account, related_name="plans", blank=True)
    merchant = models.CharField(max_length=100, blank=True)
    category = models.CharField(max_length=20, choices=Category, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-created_at", "-id"]

    def get_absolute_url(self) -> str:
        return reverse("money", fragment=f"plan-{self.pk}")

    @property
    def tie(self) -> Tie:
        accounts = list(self.accounts.all())
        category = Category(self.category) if self.category else None
        if not (accounts or self.merchant or category):  # Its account's imports were all undone.
            category = USUAL_CATEGORY[Aim(self.aim)]
        return Tie(accounts, self.merchant, category, self.currency)

    def month(self, index: int) -> tuple[date, date]:
        """Its first and last days. Months run from the start, as a card's statements do."""
        return self._months_on(index), self._months_on(index + 1) - timedelta(1)

    def _months_on(self, count: int) -> date:
        month = add_months(self.start, count)
        return min(month + timedelta(self.start.day - 1), end_of_month(month))

    @property
    def end(self) -> date:
        return self.month(len(self.payments) - 1)[1]
