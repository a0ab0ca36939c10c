"""A prompt's ever longer beginnings, for a server to read one after another."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from zlib import crc32

from conversations.llm.messages import ChatMessage, ChatRequest, ToolSpec, as_sent

STEP_CHARACTERS = 600


def checksum(messages: list[ChatMessage], tools: tuple[ToolSpec, ...]) -> int:
    return crc32(repr((messages, [tool.name for tool in tools])).encode())


def checksums(messages: list[ChatMessage], tools: tuple[ToolSpec, ...]) -> list[int]:
    """One for each whole step, of everything up to its end."""
    text = "".join(message.content for message in as_sent(messages, tools))
    ends = range(STEP_CHARACTERS, len(text) + 1, STEP_CHARACTERS)
    steps = (text[end - STEP_CHARACTERS : end].encode() for end in ends)
    names = crc32(" ".join(tool.name for tool in tools).encode())
    return list(accumulate(steps, lambda before, step: crc32(step, before), initial=names))[1:]


def beginnings(request: ChatRequest, cached_steps: int) -> Iterator[ChatRequest]:
    """Sending one that is cached already would make the server drop all that follows it."""
    length = sum(len(message.content) for message in request.messages)
    # Templates put the tools after the system message, so each part of it would have them reread.
    system = sum(len(message.content) for message in request.messages if message.role == "system")
    shortest = system if request.tools else 0
    ends = range((cached_steps + 1) * STEP_CHARACTERS, length + 1, STEP_CHARACTERS)
    for end in sorted({max(end, shortest) for end in ends}):
        yield _beginning(request, end)


def _beginning(request: ChatRequest, room: int) -> ChatRequest:
    messages = []
    for message in request.messages:
        if room > 0:
            messages.append(replace(message, content=message.content[:room]))
            room -= len(message.content)
    # Some chat templates refuse a prompt that does not end with the user.
    messages.append(ChatMessage("user", ""))
    return replace(request, messages=messages, reply_tokens=1, schema=None)
