"""Deleting conversations in bulk, while people chat."""

from dataclasses import dataclass

from django.db import transaction
from django.template.defaultfilters import pluralize

from conversations.models import Conversation, Message
from conversations.models.conversation import ConversationQuerySet

CONVERSATIONS_PER_BATCH = 50


@dataclass
class Counts:
    conversations: int = 0
    messages: int = 0

    def __str__(self) -> str:
        return (
            f"{self.conversations} conversation{pluralize(self.conversations)} "
            f"and {self.messages} message{pluralize(self.messages)}"
        )


def count(conversations: ConversationQuerySet) -> Counts:
    messages = Message.objects.filter(conversation__in=conversations)
    return Counts(conversations.count(), messages.count())


def purge(conversations: ConversationQuerySet) -> Counts:
    """Each batch is chosen and deleted under one lock, so one that just woke up is spared."""
    counts = Counts()
    while True:
        with transaction.atomic():
            locked = conversations.order_by().select_for_update(of=["self"])
            batch = list(locked.values_list("pk", flat=True)[:CONVERSATIONS_PER_BATCH])
            if not batch:
                return counts
            _, deleted = Conversation.objects.filter(pk__in=batch).delete()
        counts.conversations += len(batch)
        counts.messages += deleted.get(Message._meta.label, 0)
