"""A client for Anthropic's Messages API."""

from collections.abc import AsyncIterator, Iterator
from dataclasses import replace
from itertools import groupby

from conversations.llm import errors
from conversations.llm.hosted import Hosted, Json, strict
from conversations.llm.messages import Call, ChatMessage, ChatRequest, Done, Event, Reasoning, Text

PROMPT_COUNTS = ["input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"]
CUT_SHORT = {"max_tokens", "model_context_window_exceeded"}
LEAST_THINKING_TOKENS = 1024


class Anthropic(Hosted):
    default_url = "https://api.anthropic.com/v1"
    chat_route = "/messages"
    optional = {"temperature": "temperature", "thinking": "thinking"}

    def headers(self, key: str) -> dict[str, str]:
        return {"anthropic-version": "2023-06-01", **({"x-api-key": key} if key else {})}

    def refused_in(self, complaint: str, body: Json) -> set[str]:
        """An older model that refuses a newer way of thinking can still think."""
        thinking = body.get("thinking", {})
        if "display" in thinking and "display" in complaint:
            return {"display"}
        if thinking.get("type") == "adaptive" and "adaptive" in complaint:
            return {"adaptive"}
        return super().refused_in(complaint, body)

    def body(self, request: ChatRequest) -> Json:
        body: Json = {
            "model": request.model,
            "messages": _turns([m for m in request.messages if m.role != "system"]),
            "stream": True,
            "max_tokens": request.reply_tokens,
        }
        if system := "\n\n".join(m.content for m in request.messages if m.role == "system"):
            body["system"] = system
        # Reasoning that led to a call would have to be sent back, and Advisor sends none back.
        if request.think and not request.tools:
            body |= self._thinking(request)
        else:
            body |= {"thinking": {"type": "disabled"}, "temperature": min(request.temperature, 1)}
        if request.tools:
            body["tools"] = [
                {"name": t.name, "description": t.description, "input_schema": t.parameters}
                for t in request.tools
            ]
        if request.schema:
            shape = {"type": "json_schema", "schema": strict(request.schema)}
            body["output_config"] = {"format": shape}
        return body

    def _thinking(self, request: ChatRequest) -> Json:
        refused = self.refused[request.model]
        if "adaptive" in refused:
            budget = max(request.reply_tokens // 2, LEAST_THINKING_TOKENS)
            return {
                "thinking": {"type": "enabled", "budget_tokens": budget},
                "max_tokens": budget + (request.reply_tokens + 1) // 2,
            }
        # The newest models send no text of their reasoning unless it is asked for.
        display = {} if "display" in refused else {"display": "summarized"}
        return {"thinking": {"type": "adaptive", **display}}

    async def events(self, chunks: AsyncIterator[Json]) -> AsyncIterator[Event]:
        calls: dict[int, Call] = {}
        usage: Json = {}
        stop = None
        async for chunk in chunks:
            match chunk:
                case {"type": "message_start", "message": {"usage": counts}}:
                    usage = counts
                case {"content_block": {"type": "tool_use"} as block, "index": index}:
                    calls[index] = Call(block["id"], block["name"], "")
                case {"delta": {"type": "input_json_delta", "partial_json": part}, "index": index}:
                    calls[index] = replace(calls[index], arguments=calls[index].arguments + part)
                case {"delta": {"type": "text_delta", "text": text}}:
                    yield Text(text)
                case {"delta": {"type": "thinking_delta", "thinking": text}}:
                    yield Reasoning(text)
                case {"type": "message_delta", "delta": delta}:
                    stop = delta.get("stop_reason")
                    usage |= {name: n for name, n in chunk.get("usage", {}).items() if n}
        if not stop:
            raise errors.CutOff
        if stop == "refusal":
            raise errors.Declined
        for call in calls.values():
            yield call
        prompt_tokens = sum(usage.get(name) or 0 for name in PROMPT_COUNTS)
        yield Done(prompt_tokens or None, usage.get("output_tokens"), stop in CUT_SHORT)


def _turns(messages: list[ChatMessage]) -> list[Json]:
    """The results of calls made together must share the user's next turn."""
    blocks = [
        ("assistant" if message.role == "assistant" else "user", block)
        for message in messages
        for block in _blocks(message)
    ]
    return [
        {"role": role, "content": [block for _, block in together]}
        for role, together in groupby(blocks, lambda pair: pair[0])
    ]


def _blocks(message: ChatMessage) -> Iterator[Json]:
    if message.answers:
        yield {"type": "tool_result", "tool_use_id": message.answers.id, "content": message.content}
    elif message.content.strip():  # Blank text is refused.
        yield {"type": "text", "text": message.content}
    for call in message.calls:
        yield {"type": "tool_use", "id": call.id, "name": call.name, "input": call.as_object()}
