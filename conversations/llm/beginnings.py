"""A prompt's ever longer beginnings, for a server to read one after another."""

from dataclasses import replace
from itertools import accumulate
from zlib import crc32

from conversations.llm.messages import ChatMessage, ChatRequest

STEP_CHARACTERS = 600


def checksums(request: ChatRequest) -> list[int]:
    """One for each whole step, of everything up to its end."""
    text = "".join(message.content for message in request.messages)
    ends = range(STEP_CHARACTERS, len(text) + 1, STEP_CHARACTERS)
    steps = (text[end - STEP_CHARACTERS : end].encode() for end in ends)
    tools = crc32(" ".join(tool.name for tool in request.tools).encode())
    return list(accumulate(steps, lambda before, step: crc32(step, before), initial=tools))[1:]


def beginning(request: ChatRequest, steps: int) -> ChatRequest:
    messages, room = [], steps * STEP_CHARACTERS
    for message in request.messages:
        if room > 0:
            messages.append(replace(message, content=message.content[:room]))
            room -= len(message.content)
    # Some chat templates refuse a prompt that does not end with the user.
    messages.append(ChatMessage("user", ""))
    return replace(request, messages=messages, reply_tokens=1, schema=None)
