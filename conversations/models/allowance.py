from datetime import timedelta
from math import ceil

from django.conf import settings
from django.db import models, transaction
from django.utils import timezone


class Allowance(models.Model):
    """When a user last did something that is rationed. Deleting history leaves it as it is."""

    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False
    )
    action = models.CharField(max_length=20)
    times = models.JSONField(default=list, help_text="Unix times, the oldest first.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "action"], name="one_allowance")]

    def __str__(self) -> str:
        return f"Allowance {self.pk}"

    @classmethod
    @transaction.atomic(savepoint=False)
    def spend(cls, user_id: int, action: str, limit: int, period: timedelta) -> int:
        """Count one use and return 0, or return the seconds until there is one to spend."""
        row, _ = cls.objects.select_for_update().get_or_create(user_id=user_id, action=action)
        now = timezone.now()
        start = (now - period).timestamp()
        recent: list[float] = [time for time in row.times if time > start]
        if len(recent) >= limit:
            return ceil(recent[-limit] - start)
        row.times = [*recent, now.timestamp()]
        row.save(update_fields=["times"])
        return 0
