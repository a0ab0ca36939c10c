from django.conf import settings
from django.db import models
from django.utils import timezone


class AuditEntry(models.Model):
    """Who read or purged a conversation. It holds no text, and outlives both accounts."""

    class Action(models.TextChoices):
        READ = "read"
        PURGED = "purged"

    at = models.DateTimeField("when", default=timezone.now)
    staff_name = models.CharField("who", max_length=150)
    action = models.CharField(max_length=6, choices=Action)
    conversation = models.UUIDField(db_index=True)
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    detail = models.CharField(max_length=100)

    class Meta:
        ordering = ["-at", "-id"]
        default_permissions = ["view"]
        verbose_name_plural = "audit log"

    def __str__(self) -> str:
        return f"{self.staff_name} {self.action} {self.conversation}"
