"""Tool calls, and the cards that they leave."""

from typing import Self

from django.db import models
from django.db.models import Q
from django.utils import timezone

from conversations.llm.messages import Call
from conversations.models.conversation import Conversation
from conversations.models.message import Message


class ToolCall(models.Model):
    """A call and its result. They are one row, so nothing can keep one without the other."""

    reply = models.ForeignKey(Message, models.CASCADE, related_name="tool_calls")
    round = models.PositiveSmallIntegerField(help_text="Shared by calls that were made together.")
    name = models.CharField(max_length=64)
    arguments = models.TextField(help_text="JSON, as code read it or a model wrote it.")
    origins = models.TextField(blank=True, help_text="Which of the user's figures went where.")
    question = models.TextField(blank=True, help_text="What the user must still say.")
    result = models.TextField(blank=True)
    failed = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]

    @property
    def label(self) -> str:
        return self.name.replace("_", " ").capitalize()

    def as_call(self) -> Call:
        # An id of our own is always there, is unique, and suits every provider.
        return Call(f"call_{self.pk}", self.name, self.arguments)


class CardQuerySet(models.QuerySet):
    def by_hand(self) -> Self:
        return self.filter(call=None)

    def in_view(self) -> Self:
        """Without those that were forgotten, or replaced along with their reply."""
        standing = Q(call=None) | Q(call__reply__forgotten=False, call__reply__replaced_at=None)
        return self.filter(standing, forgotten=False)

    def news(self) -> Self:
        """What a model may be shown and cannot find in history, the latest first."""
        return self.in_view().exclude(edited_at=None).order_by("-edited_at")


class Card(models.Model):
    """A feature's row in a conversation, which a call or the user's own hand put there."""

    MAX_BY_HAND = 20

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="%(class)ss")
    call = models.OneToOneField(
        ToolCall, models.CASCADE, null=True, blank=True, help_text="Empty if made by hand."
    )
    after_turn = models.PositiveIntegerField(default=0, help_text="Its place, if made by hand.")
    forgotten = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    edited_at = models.DateTimeField(
        null=True, blank=True, help_text="Empty while the inputs are the model's."
    )

    objects = CardQuerySet.as_manager()

    class Meta:
        abstract = True
        ordering = ["id"]
