"""Row locks that last for a transaction. Take a user's before any of their conversations'.

A background job saves its result under the conversation's lock, after checking its sources.
Erasing takes the same lock, so a result is either saved in time to be removed, or never saved.
"""

from django.contrib.auth.models import User

from conversations.models import Conversation

# SQLite keeps no queue for its lock: a waiting writer looks this often to see if it is free.
PAUSE_SECONDS = 0.1


def on_user(owner_id: int) -> bool:
    """Put changes to a user's memory in order. False if the account has been deleted."""
    return bool(User.objects.filter(pk=owner_id).select_for_update(no_key=True).values("pk"))


def on_conversation(conversation: Conversation) -> bool:
    """False if it has been deleted."""
    row = Conversation.objects.filter(pk=conversation.pk)
    return bool(row.select_for_update(no_key=True).values("pk"))


def on_conversations_of(owner_id: int) -> None:
    list(Conversation.objects.filter(owner=owner_id).select_for_update(no_key=True).values("pk"))
