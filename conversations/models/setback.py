from datetime import timedelta

from django.db import models
from django.utils import timezone


class Setback(models.Model):
    """Background work that has failed, and when to try it again."""

    FIRST_WAIT = timedelta(seconds=10)
    LONGEST_WAIT = timedelta(minutes=10)

    name = models.CharField(primary_key=True, max_length=40)
    failures = models.PositiveIntegerField(default=0, help_text="In a row.")
    retry_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    @classmethod
    def record(cls, name: str) -> int:
        """Wait twice as long as last time. Returns the number of failures in a row."""
        setback, _ = cls.objects.get_or_create(name=name)
        wait = cls.FIRST_WAIT * 2 ** min(setback.failures, 10)
        setback.retry_at = timezone.now() + min(wait, cls.LONGEST_WAIT)
        setback.failures += 1
        setback.save()
        return setback.failures

    @classmethod
    def delays(cls, name: str) -> bool:
        return cls.objects.filter(name=name, retry_at__gt=timezone.now()).exists()

    @classmethod
    def clear(cls, name: str) -> None:
        cls.objects.filter(name=name).delete()
