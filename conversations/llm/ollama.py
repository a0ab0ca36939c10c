"""A client for Ollama's own API."""

import json
from collections.abc import AsyncIterator, Iterator
from ipaddress import IPv6Address
from typing import Any
from urllib.parse import urlsplit

import httpx

from conversations.llm import errors, faults
from conversations.llm.messages import (
    Call,
    ChatMessage,
    ChatRequest,
    Done,
    Event,
    ModelInfo,
    Reasoning,
    Text,
)
from conversations.llm.transport import QUICK_CALL_SECONDS, as_model_errors, timeout, tls_context

HUGGING_FACE_PREFIX = "hf:"


def server_url(host: str) -> str:
    """Read OLLAMA_HOST as Ollama does: without a scheme, the port defaults to 11434."""
    scheme, _, address = host.strip(" \"'").rpartition("://")
    try:
        address = f"[{IPv6Address(address)}]"
    except ValueError:
        address = address.rstrip("/")
    parts = urlsplit(f"//{address}")
    listeners = {None: "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}
    name = listeners.get(parts.hostname) or str(parts.hostname)
    port = parts.port or {"http": 80, "https": 443}.get(scheme, 11434)
    return f"{scheme or 'http'}://{f'[{name}]' if ':' in name else name}:{port}{parts.path}"


def local_name(model: str) -> str:
    """What Ollama calls a model. One imported as `hf:OWNER/NAME` is kept as `owner/name`."""
    if model.startswith(HUGGING_FACE_PREFIX):
        return model.removeprefix(HUGGING_FACE_PREFIX).lower()
    return model


class Ollama:
    def __init__(self, url: str, silence: float) -> None:
        self.silence = silence
        self._options: dict[str, Any] = {
            "base_url": url,
            "timeout": timeout(silence),
            "verify": tls_context(),
            "trust_env": False,  # A proxy meant for the internet must not see conversations.
        }
        self.http = httpx.Client(**self._options)

    def answers(self) -> bool:
        try:
            return self.http.get("/api/version", timeout=QUICK_CALL_SECONDS).is_success
        except httpx.HTTPError:
            return False

    def is_free(self, model: str) -> bool:
        """Ollama passes these on to its own paid service."""
        return not model.lower().endswith((":cloud", "-cloud"))

    def describe(self, model: str) -> ModelInfo:
        seconds = min(self.silence, QUICK_CALL_SECONDS)
        with as_model_errors(seconds):
            response = self.http.post(
                "/api/show", json={"model": local_name(model)}, timeout=timeout(seconds)
            )
            if response.is_error:
                raise _fault(response, model)
            shown = response.json()
            details = shown.get("model_info") or {}
            return ModelInfo(
                context_tokens=details.get(f"{details.get('general.architecture')}.context_length"),
                can_think="thinking" in shown.get("capabilities", []),
                can_use_tools="tools" in shown.get("capabilities", []),
                parameters=details.get("general.parameter_count"),
            )

    def embed(self, model: str, texts: list[str], seconds: float) -> list[list[float]]:
        body = {"model": local_name(model), "input": texts}
        with as_model_errors(seconds):
            response = self.http.post("/api/embed", json=body, timeout=timeout(seconds))
            if response.is_error:
                raise _fault(response, model)
            return list(response.json()["embeddings"])

    async def chat(self, request: ChatRequest) -> AsyncIterator[Event]:
        with as_model_errors(self.silence):
            async with (
                httpx.AsyncClient(**self._options) as http,
                http.stream("POST", "/api/chat", json=_body(request)) as response,
            ):
                if response.is_error:
                    await response.aread()
                    raise _chat_fault(response, request)
                async for line in _lines(response):
                    chunk = json.loads(line)
                    if "error" in chunk:
                        raise _chat_fault(httpx.Response(500, content=line), request)
                    for event in _events(chunk):
                        yield event
                    if chunk.get("done"):
                        return
        raise errors.CutOff


async def _lines(response: httpx.Response) -> AsyncIterator[bytes]:
    """httpx's own `aiter_lines` also splits at U+0085, which JSON may hold unescaped."""
    rest = b""
    async for received in response.aiter_bytes():
        *lines, rest = (rest + received).split(b"\n")
        for line in filter(bytes.strip, lines):
            yield line


def _message(message: ChatMessage) -> dict[str, Any]:
    sent: dict[str, Any] = {"role": message.role, "content": message.content}
    if message.calls:
        sent["tool_calls"] = [
            {"id": call.id, "function": {"name": call.name, "arguments": call.as_object()}}
            for call in message.calls
        ]
    if message.answers:
        sent |= {"tool_name": message.answers.name, "tool_call_id": message.answers.id}
    return sent


def _body(request: ChatRequest) -> dict[str, Any]:
    tools = [{"type": "function", "function": tool.definition} for tool in request.tools]
    return {
        "model": local_name(request.model),
        "messages": [_message(message) for message in request.messages],
        **({"tools": tools} if tools else {}),
        "stream": True,
        "think": request.think,
        **({"format": request.schema} if request.schema else {}),
        # By default Ollama silently drops whatever does not fit, before and during the reply.
        "truncate": False,
        "shift": False,
        "options": {
            "num_ctx": request.context_tokens,
            "num_predict": request.reply_tokens,
            "temperature": request.temperature,
        },
    }


def _events(chunk: dict[str, Any]) -> Iterator[Event]:
    message = chunk.get("message", {})
    if message.get("thinking"):
        yield Reasoning(message["thinking"])
    if message.get("content"):
        yield Text(message["content"])
    for call in message.get("tool_calls") or []:
        arguments = json.dumps(call["function"].get("arguments") or {}, ensure_ascii=False)
        yield Call(call.get("id", ""), call["function"]["name"], arguments)
    if chunk.get("done"):
        yield Done(
            prompt_tokens=chunk.get("prompt_eval_count"),
            reply_tokens=chunk.get("eval_count"),
            cut_short=chunk.get("done_reason") == "length",
        )


def _chat_fault(response: httpx.Response, request: ChatRequest) -> errors.ModelError:
    return faults.of_request(response.text, request) or _fault(response, request.model)


def _fault(response: httpx.Response, model: str) -> errors.ModelError:
    said = faults.said_in(response.text, response.status_code)
    if response.status_code == 404 and "not found" in said:
        return errors.ModelMissing(model)
    return faults.of_server(response, said)
