from collections.abc import Sequence
from datetime import datetime
from typing import Any, Self

from django.contrib.auth.models import User
from django.db import models
from django.db.models import Exists, OuterRef, Q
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
        away = Absence.objects.filter(message=OuterRef("pk"), since__lte=moment, until__gt=moment)
        stood = Q(replaced_at=None) | Q(replaced_at__gt=moment)
        return self.filter(stood, ~Exists(away), created_at__lte=moment)

    def few_of(self, user_id: int) -> Self:
        """Of these few, the user's. A join could start from their whole history instead."""
        conversations = Message.conversation.field.related_model._default_manager
        return self.filter(Exists(conversations.filter(pk=OuterRef("conversation"), owner=user_id)))

    def in_view(self) -> Self:
        """The current messages and their other versions, without what followed those."""
        return self.filter(set_aside_at=None)

    def after(self, message: "Message") -> Self:
        later = Q(turn__gt=message.turn)
        if message.role == Message.Role.USER:
            later |= Q(role=Message.Role.ASSISTANT)
        return self.filter(later, turn__gte=message.turn)

    def last_turn(self) -> int:
        return self.in_view().order_by("-turn").values_list("turn", flat=True).first() or 0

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
    set_aside_at = models.DateTimeField(
        null=True, blank=True, help_text="The `replaced_at` of the version that it follows."
    )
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

    @property
    def is_chosen(self) -> bool:
        """It is current, or will be once its branch is back in view."""
        return self.replaced_at == self.set_aside_at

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


class Absence(models.Model):
    """A message's time out of view. One that is over is kept if a prompt record falls in it."""

    message = models.ForeignKey(Message, models.CASCADE, related_name="absences")
    since = models.DateTimeField()
    until = models.DateTimeField(null=True)
    was_read = models.BooleanField(default=False, help_text="For facts, before it left.")
    memories = models.TextField(blank=True, help_text="Its facts and passages, until it is back.")
    summaries = models.TextField(blank=True, help_text="Of the branch that begins with it.")

    class Meta:
        default_permissions = ()


def turn_of(message: Message) -> MessageQuerySet:
    """A question in view and its replies, in all their versions."""
    turn = Message.objects.filter(conversation=message.conversation_id, turn=message.turn)
    edits = turn.in_view().filter(role=Message.Role.USER).values("replaced_at")
    return turn.filter(Q(set_aside_at=None) | Q(set_aside_at__in=edits))


def versions_of(message: Message) -> MessageQuerySet:
    """Itself and those that can take its place, oldest first."""
    return Message.objects.filter(
        conversation=message.conversation_id,
        turn=message.turn,
        role=message.role,
        set_aside_at=message.set_aside_at,
    ).order_by("created_at", "id")


def displaced_by(reply: Message) -> Message | None:
    """The good reply that a Regenerate was to replace. Not one that left with later turns."""
    following = Message.objects.filter(
        conversation=reply.conversation_id,
        turn__gt=reply.turn,
        set_aside_at=OuterRef("replaced_at"),
    )
    replaced = versions_of(reply).filter(~Exists(following), replaced_at__isnull=False)
    good = replaced.exclude(status=Message.Status.FAILED).exclude(content="")
    return good.order_by("replaced_at").last()
