from django.db import models
from django.db.models import F
from django.db.models.functions import Substr

from conversations.models.conversation import Conversation
from conversations.models.message import Message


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

    def __str__(self) -> str:
        return f"Passage {self.pk}"
