"""Getting the model ready for a user who has opened a page, or is typing in it."""

from django.contrib.auth.models import User

from conversations import tasks
from conversations.memory.stored import chores, idle, warming
from conversations.models import Assistant, Conversation
from conversations.waking import wake


def for_conversation(conversation: Conversation, *, typing: bool) -> None:
    if _make_way(conversation.assistant, typing):
        wake(tasks.warm, str(conversation.pk))


def for_new_conversation(user: User, assistant: Assistant, *, typing: bool) -> None:
    if _make_way(assistant, typing):
        wake(tasks.warm_new, user.pk, assistant.pk)


def _make_way(assistant: Assistant, typing: bool) -> bool:
    """Chores give way to someone who is typing, but not to someone who only looks."""
    if not warming.may_warm(assistant):
        return False
    if typing:
        idle.expect_a_message()
    return not chores.any_due()
