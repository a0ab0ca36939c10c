"""What long-term memory derives from messages."""

from typing import Self

from django.conf import settings
from django.db import models
from django.db.models import Exists, F, OuterRef, Q
from django.db.models.functions import Substr
from django.utils import timezone

from conversations.models.assistant import Assistant
from conversations.models.conversation import Conversation
from conversations.models.message import Message


class FactQuerySet(models.QuerySet["Fact"]):
    def current(self) -> Self:
        """The newest value of each subject."""
        newer = Fact.objects.filter(
            Q(stated_at__gt=OuterRef("stated_at"))
            | Q(stated_at=OuterRef("stated_at"), pk__gt=OuterRef("pk")),
            owner=OuterRef("owner"),
            assistant=OuterRef("assistant"),
            subject=OuterRef("subject"),
        )
        return self.filter(~Exists(newer))


class Fact(models.Model):
    """Something about a user. A correction is a newer row, so a record can point to either."""

    SUBJECT_LENGTH = 80
    VALUE_LENGTH = 300

    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="facts", db_index=False
    )
    assistant = models.ForeignKey(Assistant, models.CASCADE, related_name="+")
    subject = models.CharField(max_length=SUBJECT_LENGTH, help_text="In lower case.")
    value = models.CharField(max_length=VALUE_LENGTH)
    quote = models.TextField(blank=True)
    source = models.ForeignKey(
        Message,
        models.CASCADE,
        null=True,
        blank=True,
        related_name="facts",
        help_text="Empty if it was written on the Memory page.",
    )
    stated_at = models.DateTimeField(default=timezone.now)
    pinned = models.BooleanField(default=False)

    objects = FactQuerySet.as_manager()

    class Meta:
        ordering = ["-stated_at", "-id"]
        indexes = [models.Index(fields=["owner", "assistant", "subject"], name="fact_subjects")]

    def versions(self) -> FactQuerySet:
        """Every value that its subject has had, newest first."""
        return Fact.objects.filter(
            owner=self.owner_id, assistant=self.assistant_id, subject=self.subject
        )


def scope_of(conversation: Conversation) -> str:
    """Each assistant has its own memory of each user."""
    return f"{conversation.owner_id}:{conversation.assistant_id}"


class PassageQuerySet(models.QuerySet["Passage"]):
    def texts(self, *fields: str) -> models.QuerySet:
        """Rows of the given fields, followed by the passage's text."""
        text = Substr("message__content", F("start") + 1, F("end") - F("start"))
        return self.values_list(*fields, text)


class Passage(models.Model):
    """A stretch of a message, as recall finds it. Its text stays in the message."""

    message = models.ForeignKey(Message, models.CASCADE, related_name="passages")
    conversation = models.ForeignKey(
        Conversation, models.CASCADE, related_name="passages", db_index=False
    )
    scope = models.CharField(max_length=40)
    position = models.PositiveIntegerField(help_text="Twice the turn, and one more for a reply.")
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    message_length = models.PositiveIntegerField()

    terms = models.TextField(help_text="Its words, hashed with the scope, for the word index.")
    embedder = models.CharField(max_length=200, blank=True, db_index=True)
    vector = models.BinaryField(null=True, help_text="Float16. Empty if the embedder refused it.")
    sketch = models.TextField(blank=True, help_text="The vector's signs, as hexadecimal bits.")

    objects = PassageQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["conversation", "position"], name="passage_neighbours"),
            models.Index(fields=["scope", "embedder", "sketch"], name="passage_scope"),
        ]


class Summary(models.Model):
    """A conversation from its start to a turn. Earlier ones are kept for their prompt records."""

    conversation = models.ForeignKey(
        Conversation, models.CASCADE, related_name="summaries", db_index=False
    )
    through_turn = models.PositiveIntegerField()
    text = models.TextField(blank=True)

    class Meta:
        verbose_name_plural = "summaries"
        ordering = ["-through_turn"]
        constraints = [
            models.UniqueConstraint(fields=["conversation", "through_turn"], name="summary_chain")
        ]
