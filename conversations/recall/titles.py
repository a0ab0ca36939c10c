"""Automatic titles. One is a copy of a question's first words, so it must go when they do."""

from collections.abc import Iterable

from django.db.models import Q
from django.utils import dateformat, timezone

from conversations.models import Conversation, Message
from conversations.text import one_line


def follow(conversation: Conversation, deleted: Iterable[Message] = ()) -> None:
    """Replace a title that copies a question which has been edited, forgotten or deleted."""
    questions = conversation.messages.filter(role=Message.Role.USER)
    withdrawn = questions.filter(Q(forgotten=True) | Q(replaced_at__isnull=False)).only("content")
    copies = {_copy(message) for message in (*deleted, *withdrawn)}
    stored = Conversation.objects.filter(pk=conversation.pk).values_list("title", flat=True)
    if stored.first() in copies:
        renew(conversation)


def renew(conversation: Conversation) -> None:
    questions = conversation.messages.current().filter(role=Message.Role.USER)
    if first := questions.sendable().first():
        conversation.title = _copy(first)
    elif questions.exists():
        day = timezone.localdate(conversation.created_at)
        conversation.title = f"Conversation of {dateformat.format(day, 'j F Y')}"
    else:
        conversation.title = ""
    Conversation.objects.filter(pk=conversation.pk).update(title=conversation.title)


def _copy(question: Message) -> str:
    return one_line(question.content, Conversation.AUTOMATIC_TITLE_LENGTH)
