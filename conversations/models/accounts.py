"""What belongs to an account. Of a secret that lets someone in, only the hash is stored."""

import hashlib
from datetime import date, datetime, timedelta
from math import ceil
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import models, transaction
from django.utils import timezone


def digest_of(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


class Scope(models.TextChoices):
    ALL = "all", "Everything"
    READ = "read", "Read everything"
    CHAT = "chat", "Chat"
    MEMORY = "memory", "Memory"


def full_access() -> list[str]:
    return [Scope.ALL.value]


class ApiToken(models.Model):
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=80)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    scopes = models.JSONField(default=full_access)
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return self.name

    @property
    def has_expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()

    @property
    def scope_labels(self) -> list[str]:
        return [Scope(scope).label for scope in self.scopes]

    def allows(self, scope: Scope, *, only_reading: bool) -> bool:
        enough = {Scope.ALL, scope, Scope.READ} if only_reading else {Scope.ALL, scope}
        return not enough.isdisjoint(self.scopes)


class Invitation(models.Model):
    """A link that creates one account, and is deleted when it has."""

    note = models.CharField(max_length=120, blank=True, help_text="Who it is for.")
    digest = models.CharField(max_length=64, unique=True, editable=False)
    makes_admin = models.BooleanField(default=False, editable=False)
    expires_at = models.DateTimeField(editable=False)

    def __str__(self) -> str:
        return self.note or "Invitation"


class RateCounter(models.Model):
    """When a user last did something that is rationed. Deleting history leaves it as it is."""

    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False
    )
    action = models.CharField(max_length=20)
    times = models.JSONField(default=list, help_text="Unix times, the oldest first.")

    class Meta:
        db_table = "conversations_allowance"
        constraints = [models.UniqueConstraint(fields=["user", "action"], name="one_allowance")]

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


class Profile(models.Model):
    """A user's choices. There is no row until they have made one."""

    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+"
    )
    remembers = models.BooleanField(default=True, help_text="Long-term memory is on.")
    switched = models.BooleanField(default=False, help_text="They have used the memory switch.")
    time_zone = models.CharField(max_length=64, blank=True, help_text="An IANA name, or empty.")

    @classmethod
    def of(cls, user_id: int) -> "Profile":
        return cls.objects.filter(pk=user_id).first() or cls(user_id=user_id)

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone or settings.TIME_ZONE)

    def day_of(self, moment: datetime) -> date:
        return moment.astimezone(self.zone).date()

    def today(self) -> date:
        return self.day_of(timezone.now())
