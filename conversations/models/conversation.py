import uuid
from datetime import timedelta
from typing import Self

from django.conf import settings
from django.contrib.auth.models import User
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from conversations.memory import Policy, parse_policy
from conversations.models.accounts import Profile
from conversations.models.assistant import Assistant
from conversations.models.message import Message


class ConversationQuerySet(models.QuerySet["Conversation"]):
    def expired(self, retention: timedelta | None) -> Self:
        """Idle for longer than they are kept. One that is being answered is not idle."""
        now = timezone.now()
        idle = Q(temporary=True, last_active_at__lt=now - Conversation.TEMPORARY_LIFETIME)
        if retention:
            idle |= Q(last_active_at__lt=now - retention)
        return self.filter(idle).exclude(pk__in=Message.objects.unfinished().values("conversation"))

    def touch(self, **changes: object) -> bool:
        """Keep them from expiring, and lock them, which puts simultaneous requests in order."""
        return bool(self.update(last_active_at=timezone.now(), **changes))

    def owned_by(self, user: User) -> Self:
        return self.filter(owner=user)

    def in_sidebar(self) -> Self:
        return self.filter(archived=False).order_by("-pinned", "-last_active_at", "-id")


class Arrived(models.Manager["Conversation"]):
    def get_queryset(self) -> models.QuerySet["Conversation"]:
        return super().get_queryset().filter(arriving_with=None)


ConversationManager = Arrived.from_queryset(ConversationQuerySet)


class Conversation(models.Model):
    TEMPORARY_LIFETIME = timedelta(minutes=30)
    TITLE_LENGTH = 200
    AUTOMATIC_TITLE_LENGTH = 60

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="conversations", db_index=False
    )
    assistant = models.ForeignKey(Assistant, models.PROTECT, related_name="conversations")
    title = models.CharField(max_length=TITLE_LENGTH, blank=True)
    memory = models.JSONField()
    model = models.CharField(
        max_length=200, blank=True, help_text="The user's pick. Empty for the assistant's own."
    )
    temporary = models.BooleanField(default=False)
    pinned = models.BooleanField(default=False)
    archived = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    last_active_at = models.DateTimeField(default=timezone.now, db_index=True)
    arriving_with = models.ForeignKey(
        "ImportJob",
        models.CASCADE,
        null=True,
        blank=True,
        related_name="+",
        db_index=False,
        help_text="Until that import is done, the conversation is out of sight.",
    )

    objects = ConversationManager()
    even_arriving = ConversationQuerySet.as_manager()

    class Meta:
        ordering = ["-last_active_at", "-id"]
        indexes = [
            models.Index(fields=["owner", "-last_active_at"], name="conversation_list"),
            models.Index(
                fields=["owner", "-pinned", "-last_active_at"],
                condition=Q(archived=False),
                name="sidebar",
            ),
            models.Index(
                fields=["arriving_with"], condition=Q(arriving_with__isnull=False), name="arriving"
            ),
        ]
        permissions = [("read_transcript", "Can read the transcript of any conversation")]

    def __str__(self) -> str:
        # Not the title: that is the user's own words, and admin's log would keep a copy.
        return f"Conversation {self.id}"

    def get_absolute_url(self) -> str:
        return reverse("conversation", args=[self.id])

    def uses_long_term_memory(self) -> bool:
        return not self.temporary and Profile.of(self.owner_id).remembers

    @property
    def wanted_model(self) -> str:
        return self.assistant.model_for(self.model)

    @property
    def policy(self) -> Policy:
        return parse_policy(self.memory)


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
