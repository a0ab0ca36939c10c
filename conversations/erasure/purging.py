"""Deleting conversations in bulk while people chat, and deleting accounts."""

import sqlite3
import time
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db import connection, transaction
from django.db.models import Exists, OuterRef
from django.template.defaultfilters import pluralize

from conversations import locks
from conversations.errors import Conflict
from conversations.locks import PAUSE_SECONDS
from conversations.models import Conversation, Message
from conversations.models.conversation import ConversationQuerySet
from conversations.seam import features

CONVERSATIONS_PER_BATCH = 50
MESSAGES_PER_BATCH = 2500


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
    """Each batch is chosen and deleted under one lock, so one that just woke up is spared.

    A conversation can span batches. It then loses its oldest messages first, and goes last itself.
    """
    counts = Counts()
    while _purge_batch(conversations, counts):
        if connection.vendor == "sqlite" and not connection.in_atomic_block:
            time.sleep(PAUSE_SECONDS)
    return counts


def empty_the_log() -> None:
    """SQLite wipes deleted text from its database, but old pages linger in the write-ahead log."""
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        return
    # Writers wait while this waits for readers, so it gives up soon and leaves it to the next time.
    with closing(sqlite3.connect(connection.settings_dict["NAME"], PAUSE_SECONDS)) as database:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")


@transaction.atomic
def _purge_batch(conversations: ConversationQuerySet, counts: Counts) -> bool:
    """True if there may be more."""
    locked = conversations.order_by().select_for_update(of=["self"])
    batch = list(locked.values_list("pk", flat=True)[:CONVERSATIONS_PER_BATCH])
    messages = Message.objects.filter(conversation__in=batch).order_by("conversation_id", "turn")
    doomed = list(messages.values_list("pk", flat=True)[:MESSAGES_PER_BATCH])
    rows = Message.objects.filter(pk__in=doomed)
    # Before their records go, or a worker could add one. Newest first, as a worker locks them.
    list(rows.order_by("-pk").select_for_update().values("pk"))
    rows.only("pk").delete()
    counts.messages += len(doomed)

    left = Message.objects.filter(conversation=OuterRef("pk"))
    emptied = Conversation.even_arriving.filter(~Exists(left), pk__in=batch)
    counts.conversations += emptied.delete()[1].get(Conversation._meta.label, 0)
    return len(batch) == CONVERSATIONS_PER_BATCH or len(doomed) == MESSAGES_PER_BATCH


def delete_conversation(conversation: Conversation) -> None:
    purge(Conversation.objects.filter(pk=conversation.pk))


@transaction.atomic
def delete_account(user: User) -> None:
    admins = User.objects.filter(is_superuser=True, is_active=True).order_by("pk")
    if list(admins.select_for_update(no_key=True)) == [user]:
        raise Conflict("This is the only admin's account. Make someone else an admin first.")
    locks.on_user(user.pk)
    delete_accounts([user])


def delete_accounts(users: Iterable[User]) -> None:
    for user in users:
        purge(Conversation.objects.owned_by(user))
        with transaction.atomic():
            for feature in features():
                feature.close_account(user)
            User.objects.filter(pk=user.pk).delete()
