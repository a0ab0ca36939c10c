"""Allowances, and counts that outlast the conversations they came from. None holds any text."""

from collections.abc import Mapping
from datetime import date

from django.conf import settings
from django.db import connection, models, transaction
from django.db.models import F
from django.utils import timezone

from conversations import locks


def today() -> date:
    """In UTC for everyone, since users can change their own time zones."""
    return timezone.now().date()


class UserAllowance(models.Model):
    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="token_allowance"
    )
    tokens = models.PositiveBigIntegerField(
        "tokens a day", help_text="0 is no limit. It overrides the user’s groups and the default."
    )

    def __str__(self) -> str:
        return f"Allowance of {self.user}"


class GroupAllowance(models.Model):
    group = models.OneToOneField("auth.Group", models.CASCADE, related_name="token_allowance")
    tokens = models.PositiveBigIntegerField(
        "tokens a day",
        help_text="For each member. 0 is no limit. Someone in several groups gets the largest.",
    )

    def __str__(self) -> str:
        return f"Allowance of {self.group}"


class DailyUse(models.Model):
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="daily_use", db_index=False
    )
    day = models.DateField(db_index=True)
    prompt_tokens = models.PositiveBigIntegerField(default=0)
    reply_tokens = models.PositiveBigIntegerField(default=0)

    class Meta:
        verbose_name = verbose_name_plural = "token use"
        default_permissions = ["view"]
        constraints = [models.UniqueConstraint(fields=["user", "day"], name="one_use_a_day")]

    @property
    def tokens(self) -> int:
        return self.prompt_tokens + self.reply_tokens

    @classmethod
    def today_of(cls, user_id: int) -> int:
        use = cls.objects.filter(user=user_id, day=today()).first()
        return use.tokens if use else 0

    @classmethod
    def add(cls, user_id: int, prompt_tokens: int, reply_tokens: int) -> None:
        day = today()
        row = cls.objects.filter(user=user_id, day=day)
        sums = {
            "prompt_tokens": F("prompt_tokens") + prompt_tokens,
            "reply_tokens": F("reply_tokens") + reply_tokens,
        }
        if row.update(**sums):
            return
        with transaction.atomic():
            if locks.on_user(user_id):
                cls.objects.get_or_create(user_id=user_id, day=day)
                row.update(**sums)


class Counter(models.Model):
    """A total of the whole installation, which only rises."""

    name = models.CharField(primary_key=True, max_length=64)
    value = models.PositiveBigIntegerField()

    class Meta:
        default_permissions = ()

    @classmethod
    def add(cls, amounts: Mapping[str, int]) -> None:
        """In one statement, so a scrape sees all or none; and in order, so two cannot deadlock."""
        rows = sorted(amounts.items())
        with connection.cursor() as cursor:
            # `bulk_create` can replace a value on conflict, but cannot add to it.
            cursor.execute(
                "INSERT INTO usage_counter (name, value) "
                f"VALUES {', '.join(['(%s, %s)'] * len(rows))} "
                "ON CONFLICT (name) DO UPDATE SET value = usage_counter.value + excluded.value",
                [each for row in rows for each in row],
            )
