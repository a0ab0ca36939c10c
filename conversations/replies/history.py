"""Stored messages as the turns that memory works on."""

from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter

from conversations.llm.messages import ChatMessage
from conversations.memory import Turn
from conversations.models import Message
from conversations.models.message import MessageQuerySet

TURNS_PER_QUERY = 32


def turns_before(messages: MessageQuerySet, before: int) -> Iterator[Turn]:
    """Newest first, a page at a time, so that a long history costs no more than a short one."""
    messages = messages.sendable().only("conversation", "turn", "role", "content")
    while latest := messages.filter(turn__lt=before).order_by("-turn").first():
        before = max(latest.turn - TURNS_PER_QUERY + 1, 0)
        page = messages.filter(turn__range=(before, latest.turn)).order_by("-turn", "id")
        for number, group in groupby(page, attrgetter("turn")):
            yield Turn(number, tuple(map(as_sent, group)))


def as_sent(message: Message) -> ChatMessage:
    return ChatMessage("user" if message.role == "user" else "assistant", message.content)
