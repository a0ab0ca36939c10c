"""Some models reason even when told not to, out of the tokens that were meant for the reply."""

from collections.abc import AsyncIterator, Callable
from dataclasses import replace

from conversations.llm.messages import Call, ChatRequest, Done, Event, Reasoning, Text
from conversations.llm.reasoning import CLOSE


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
