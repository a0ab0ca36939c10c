"""Stored messages as the turns that memory works on."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from operator import attrgetter

from conversations.llm.messages import ChatMessage
from conversations.memory import Turn
from conversations.models import ToolCall
from conversations.models.message import MessageQuerySet

TURNS_PER_QUERY = 32


def turns_before(messages: MessageQuerySet, before: int) -> Iterator[Turn]:
    """Newest first, a page at a time, so that a long history costs no more than a short one."""
    messages = messages.sendable().order_by("-turn", "id")
    numbers = messages.values_list("turn", flat=True)
    rows = messages.values_list("pk", "turn", "role", "content", named=True)
    while (latest := numbers.filter(turn__lt=before).first()) is not None:
        before = max(latest - TURNS_PER_QUERY + 1, 0)
        page = rows.filter(turn__range=(before, latest))
        calls = defaultdict(list)
        for call in ToolCall.objects.filter(reply__in=[m.pk for m in page if m.role != "user"]):
            calls[call.reply_id].append(call)
        for number, group in groupby(page, attrgetter("turn")):
            sent = (_as_sent(m.role, m.content, calls[m.pk]) for m in group)
            yield Turn(number, tuple(chain.from_iterable(sent)))


def rounds_of(calls: Iterable[ToolCall]) -> Iterator[ChatMessage]:
    """Calls go in a message with no text, since some templates show one or the other."""
    for _, together in groupby(calls, attrgetter("round")):
        results = [ChatMessage("tool", row.result, answers=row.as_call()) for row in together]
        yield ChatMessage("assistant", "", tuple(r.answers for r in results if r.answers))
        yield from results


def _as_sent(role: str, content: str, calls: list[ToolCall]) -> Iterator[ChatMessage]:
    yield from rounds_of(calls)
    yield ChatMessage("user" if role == "user" else "assistant", content)
