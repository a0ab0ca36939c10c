"""Stored messages as the turns that memory works on."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter

from conversations.llm.messages import ChatMessage
from conversations.memory import Turn
from conversations.models import Message, ToolCall
from conversations.models.message import MessageQuerySet

TURNS_PER_QUERY = 32


def turns_before(messages: MessageQuerySet, before: int) -> Iterator[Turn]:
    """Newest first, a page at a time, so that a long history costs no more than a short one."""
    messages = messages.sendable().only("conversation", "turn", "role", "content")
    while latest := messages.filter(turn__lt=before).order_by("-turn").first():
        before = max(latest.turn - TURNS_PER_QUERY + 1, 0)
        page = messages.filter(turn__range=(before, latest.turn)).order_by("-turn", "id")
        calls = defaultdict(list)
        for call in ToolCall.objects.filter(reply__in=[message.pk for message in page]):
            calls[call.reply_id].append(call)
        for number, group in groupby(page, attrgetter("turn")):
            yield Turn(number, tuple(sent for m in group for sent in _as_sent(m, calls[m.pk])))


def rounds_of(calls: Iterable[ToolCall]) -> Iterator[ChatMessage]:
    """Calls go in a message with no text, since some templates show one or the other."""
    for _, together in groupby(calls, attrgetter("round")):
        results = [ChatMessage("tool", row.result, answers=row.as_call()) for row in together]
        yield ChatMessage("assistant", "", tuple(r.answers for r in results if r.answers))
        yield from results


def _as_sent(message: Message, calls: list[ToolCall]) -> Iterator[ChatMessage]:
    yield from rounds_of(calls)
    yield ChatMessage("user" if message.role == "user" else "assistant", message.content)
