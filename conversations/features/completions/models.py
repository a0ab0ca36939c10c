from typing import Self

from django.conf import settings
from django.db import models
from django.db.models import Q

from conversations.models import Assistant, Conversation, Message


class ExchangeQuerySet(models.QuerySet["Exchange"]):
    def standing(self, assistant: Assistant) -> Self:
        """Its question is a current message of a conversation with this assistant."""
        return self.filter(question__conversation__assistant=assistant, question__replaced_at=None)

    def question_erased(self) -> Self:
        return self.filter(Q(question=None) | Q(question__forgotten=True))

    def reply_erased(self) -> Self:
        never_had_one = Q(is_carried=True, reply_digest="")
        return self.filter(Q(reply=None) | Q(reply__forgotten=True)).exclude(never_had_one)


class Exchange(models.Model):
    """A question and a reply that a client has, by their digests.

    It outlives both, which is how a deleted turn is told from one that began elsewhere.
    """

    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False
    )
    question = models.ForeignKey(Message, models.SET_NULL, null=True, related_name="+")
    reply = models.ForeignKey(Message, models.SET_NULL, null=True, related_name="+")
    digest = models.CharField(max_length=32, help_text="Of the question.")
    follows = models.CharField(max_length=32, blank=True, help_text="That of the question before.")
    reply_digest = models.CharField(
        max_length=32, blank=True, help_text="Empty until the client has been sent all of it."
    )
    is_carried = models.BooleanField(default=False, help_text="It came in a history.")
    temperature = models.FloatField(null=True)
    max_tokens = models.PositiveIntegerField(null=True)

    objects = ExchangeQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["owner", "digest"], name="exchange_questions"),
            models.Index(fields=["owner", "reply_digest"], name="exchange_replies"),
        ]


class Instructions(models.Model):
    """A client's latest system message. It is not a message here, so memory never reads it."""

    conversation = models.OneToOneField(
        Conversation, models.CASCADE, primary_key=True, related_name="+"
    )
    text = models.TextField()
