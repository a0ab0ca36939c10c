from collections.abc import Sequence
from datetime import datetime
from typing import Any, Self

from django.contrib.auth.models import User
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.functional import cached_property

UNFINISHED = ["queued", "streaming"]


class MessageQuerySet(models.QuerySet["Message"]):
    def owned_by(self, user: User) -> Self:
        return self.filter(conversation__owner=user).arrived()

    def arrived(self) -> Self:
        """Without those of an import that is not done."""
        return self.filter(conversation__arriving_with=None)

    def current(self) -> Self:
        """Without the versions that were edited, retried or regenerated."""
        return self.filter(replaced_at=None)

    def current_at(self, moment: datetime) -> Self:
        return self.filter(Q(replaced_at=None) | Q(replaced_at__gt=moment), created_at__lte=moment)

    def sendable(self) -> Self:
        """What a model may be shown."""
        return self.filter(forgotten=False).exclude(content="")

    def memorable(self) -> Self:
        """What long-term memory may be made from."""
        return self.current().sendable().filter(recallable=True)

    def unfinished(self) -> Self:
        return self.filter(status__in=UNFINISHED)


class Message(models.Model):
    """One message of history. A reply's row exists from the moment that it is asked for."""

    MAX_CHARACTERS = 32_000

    class Role(models.TextChoices):
        USER = "user"
        ASSISTANT = "assistant"

    class Status(models.TextChoices):
        QUEUED = "queued"
        STREAMING = "streaming"
        DONE = "done"
        STOPPED = "stopped"
        FAILED = "failed"

    conversation = models.ForeignKey(
        "Conversation", models.CASCADE, related_name="messages", db_index=False
    )
    turn = models.PositiveIntegerField(help_text="Shared by a question and its replies.")
    role = models.CharField(max_length=9, choices=Role)
    content = models.TextField(blank=True)
    reasoning = models.TextField(blank=True)
    status = models.CharField(max_length=9, choices=Status, default=Status.DONE, db_index=True)
    cut_short = models.BooleanField(default=False)
    error_code = models.CharField(max_length=20, blank=True)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    replaced_at = models.DateTimeField(null=True, blank=True)
    request_key = models.CharField(max_length=64, blank=True)
    revision = models.PositiveIntegerField(default=0, help_text="Rises with each visible change.")
    heartbeat_at = models.DateTimeField(null=True, blank=True)
    queue_round = models.PositiveIntegerField(
        default=0, db_column="lap", help_text="The queue serves each user once a round."
    )
    figure_sources = models.JSONField(
        null=True, blank=True, help_text="Offsets and ids. Null if its figures were never checked."
    )

    recallable = models.BooleanField(default=True, help_text="Long-term memory was on for it.")
    forgotten = models.BooleanField(default=False, help_text="Kept in history, and never sent.")
    indexed = models.BooleanField(default=False, help_text="It has been split into passages.")
    read_for_facts = models.BooleanField(default=False, db_column="mined")

    objects = MessageQuerySet.as_manager()

    figures: Sequence[Any] = ()
    citations: Sequence[Any] = ()
    """Both are filled by `replies.figures.attach`."""

    class Meta:
        ordering = ["turn", "id"]
        indexes = [
            models.Index(fields=["conversation", "turn", "id"], name="transcript"),
            models.Index(fields=["id"], condition=Q(indexed=False), name="to_index"),
            models.Index(
                fields=["id"], condition=Q(read_for_facts=False, role="user"), name="to_mine"
            ),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["conversation"], condition=Q(status="streaming"), name="one_reply_at_a_time"
            ),
            models.UniqueConstraint(
                fields=["conversation", "request_key"],
                condition=Q(request_key__gt=""),
                name="one_reply_per_request",
            ),
        ]

    @property
    def is_unfinished(self) -> bool:
        return self.status in UNFINISHED

    @cached_property
    def ahead_in_line(self) -> int:
        own = self.queue_round
        before = Q(queue_round__lt=own) | Q(queue_round=own, pk__lt=self.pk)
        return Message.objects.filter(before, status=self.Status.QUEUED).count()

    @property
    def phase(self) -> str:
        """What an unfinished reply is doing: queued, waiting, thinking or writing."""
        if self.status == self.Status.QUEUED:
            return "queued"
        if self.content:
            return "writing"
        return "thinking" if self.reasoning else "waiting"


def turn_of(message: Message) -> MessageQuerySet:
    """A question and its replies, in all their versions."""
    return Message.objects.filter(conversation=message.conversation_id, turn=message.turn)
