"""A client for OpenAI's Chat Completions API, which many other servers speak too."""

from collections.abc import AsyncIterator
from dataclasses import replace
from hashlib import sha256
from operator import itemgetter

from conversations.llm import errors
from conversations.llm.hosted import Hosted, Json, strict
from conversations.llm.messages import Call, ChatMessage, ChatRequest, Done, Event, Reasoning, Text
from conversations.llm.transport import as_model_errors, timeout

# Gemini's documented stand-in for the signature of a call that it did not just make itself.
NO_SIGNATURE = {"google": {"thought_signature": "skip_thought_signature_validator"}}


class OpenAI(Hosted):
    default_url = "https://api.openai.com/v1"
    chat_route = "/chat/completions"
    optional = {
        "temperature": "temperature",
        "reasoning_effort": "reasoning",
        "stream_options": "stream_options",
        "max_tokens": "max_completion_tokens",
    }

    def headers(self, key: str) -> dict[str, str]:
        return {"Authorization": f"Bearer {key}"} if key else {}

    def refused_in(self, complaint: str, body: Json) -> set[str]:
        if "thought_signature" in complaint:
            return {"unsigned calls"}
        if "tools with reasoning_effort" in complaint and "reasoning_effort" not in body:
            return {"reasoning with tools"}
        return super().refused_in(complaint, body)

    def body(self, request: ChatRequest) -> Json:
        refused = self.refused[request.model]
        signature = {"extra_content": NO_SIGNATURE} if "unsigned calls" in refused else {}
        # The old name goes first: a server that wants the new one says so, while one that
        # knows only the old one ignores the new one and writes without limit.
        is_new = "max_tokens" in refused
        body: Json = {
            "model": request.model,
            "messages": [_message(message, signature) for message in request.messages],
            "stream": True,
            "stream_options": {"include_usage": True},
            "max_completion_tokens" if is_new else "max_tokens": request.reply_tokens,
            "temperature": request.temperature,
        }
        if not request.think or (request.tools and "reasoning with tools" in refused):
            body["reasoning_effort"] = "none"
        if request.tools:
            body["tools"] = [{"type": "function", "function": t.definition} for t in request.tools]
        if request.schema:
            shape = {"name": "answer", "strict": True, "schema": strict(request.schema)}
            body["response_format"] = {"type": "json_schema", "json_schema": shape}
        return body

    async def events(self, chunks: AsyncIterator[Json]) -> AsyncIterator[Event]:
        calls: dict[int, Call] = {}
        usage: Json = {}
        finish = None
        async for chunk in chunks:
            usage = chunk.get("usage") or usage
            for choice in chunk.get("choices") or []:
                delta = choice.get("delta") or {}
                finish = choice.get("finish_reason") or finish
                if reasoning := delta.get("reasoning") or delta.get("reasoning_content"):
                    yield Reasoning(reasoning)
                if text := delta.get("content"):
                    yield Text(text)
                if delta.get("refusal") or finish == "content_filter":
                    raise errors.Declined
                for fragment in delta.get("tool_calls") or []:
                    _add(fragment, calls)
        if not finish:
            raise errors.CutOff
        for call in calls.values():
            yield call
        yield Done(usage.get("prompt_tokens"), usage.get("completion_tokens"), finish == "length")

    def embed(self, model: str, texts: list[str], seconds: float) -> list[list[float]]:
        body = {"model": model, "input": texts}
        with as_model_errors(seconds):
            response = self.http.post("/embeddings", json=body, timeout=timeout(seconds))
            if not response.is_success:
                raise self.fault(response, model)
            rows = sorted(response.json()["data"], key=itemgetter("index"))
            return [row["embedding"] for row in rows]


def _message(message: ChatMessage, signature: Json) -> Json:
    sent: Json = {"role": message.role, "content": message.content}
    if message.calls:
        sent["tool_calls"] = [
            {
                "id": _id(call),
                "type": "function",
                "function": {"name": call.name, "arguments": call.as_json()},
                **signature,
            }
            for call in message.calls
        ]
    if message.answers:
        sent["tool_call_id"] = _id(message.answers)
    return sent


def _id(call: Call) -> str:
    """Mistral takes nine letters or digits and nothing else, which suits the others too."""
    return sha256(call.id.encode()).hexdigest()[:9]


def _add(fragment: Json, calls: dict[int, Call]) -> None:
    """A call's first fragment names it. Servers that send calls whole may give no index."""
    function = fragment.get("function") or {}
    index = fragment.get("index", len(calls))
    call = calls.get(index) or Call(fragment.get("id") or "", function.get("name") or "", "")
    calls[index] = replace(call, arguments=call.arguments + (function.get("arguments") or ""))
