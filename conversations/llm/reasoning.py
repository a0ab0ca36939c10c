"""Models that reason.

Some write their reasoning into the reply, between tags or before a closing one. Some reason even
when told not to, out of the tokens that were meant for the reply.
"""

import re
from collections.abc import AsyncIterator, Callable
from dataclasses import replace

from conversations.llm.messages import Call, ChatRequest, Done, Event, Reasoning, Text

OPEN, CLOSE = "<think>", "</think>"
QUOTES = "`\"'“”‘’「」"
# A tag in quotation marks is spoken of, and ends nothing.
END = rf"(?:(?<![{QUOTES}]){CLOSE}|{CLOSE}(?![{QUOTES}]))"
MENTION = rf"^[ ]*```[^`\n]*$.*?(?:^[ ]*```|\Z)|`[^`\n]+`|[{QUOTES}]{OPEN}|`{CLOSE}"
FIRST_TAG = re.compile(rf"{MENTION}|(?P<tag>{OPEN}|{END})", re.DOTALL | re.MULTILINE)
# One that is never closed is reasoning only if it starts a line.
BLOCK = re.compile(
    rf"{MENTION}|(?:^[ ]*{OPEN}|{OPEN}(?=.*{CLOSE}))(?P<reasoning>.*?)(?:{END}|\Z)",
    re.DOTALL | re.MULTILINE,
)
HALF_WRITTEN_TAG = re.compile(r"</?(t(h(i(nk?)?)?)?)?\Z")


def split_reasoning(written: str, *, complete: bool = True) -> tuple[str, str]:
    """The reasoning and the answer in what a model has written so far."""
    if "<" not in written:  # Most replies, and it is asked again with each new word.
        return "", written.strip()
    if not complete:
        written = HALF_WRITTEN_TAG.sub("", written)
    if next(filter(None, FIRST_TAG.findall(written)), None) == CLOSE:
        written = OPEN + written
    answer = BLOCK.sub(lambda found: found[0] if found["reasoning"] is None else "", written)
    return "\n\n".join(filter(None, BLOCK.findall(written))).strip(), answer.strip()


class Reasoners:
    """The models that have shown themselves to be such, in this run."""

    def __init__(self) -> None:
        self.models: set[str] = set()

    def with_room(self, request: ChatRequest) -> ChatRequest:
        is_warming = request.reply_tokens == 1
        if request.think or is_warming or request.model not in self.models:
            return request
        return replace(request, reply_tokens=request.reply_tokens + request.context_tokens // 2)

    async def watch(
        self, request: ChatRequest, chat: Callable[[ChatRequest], AsyncIterator[Event]]
    ) -> AsyncIterator[Event]:
        """A chat that shows its model to be one, and ends with no answer, is made again."""
        sent, has_answered = self.with_room(request), False
        async for event in chat(request):
            match event:
                case Reasoning() if not request.think:
                    self.models.add(request.model)
                case Text(text) if CLOSE in text and not request.think:
                    self.models.add(request.model)
                case Done(cut_short=True) if not has_answered and self.with_room(request) != sent:
                    async for again in chat(request):
                        yield again
                    continue
            has_answered = has_answered or isinstance(event, Text | Call)
            yield event
