"""A client for Ollama's own API."""

import asyncio
import json
import re
from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from ipaddress import IPv6Address
from typing import Any
from urllib.parse import urlsplit

import httpx

from conversations.llm import chat_formats, errors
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
from conversations.llm.reasoning import Reasoners
from conversations.llm.transport import (
    QUICK_CALL_SECONDS,
    Hearing,
    as_model_errors,
    timeout,
    tls_context,
)

HUGGING_FACE_PREFIX = "hf:"
# Hanging up aborts the loading of a model, so a call that starts one gets this much longer.
CHAT_LOAD_SECONDS = 300
EMBED_LOAD_SECONDS = 20
GLANCE_SECONDS = 1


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
    def __init__(self, url: str, silence: float, keep_alive: float | None = None) -> None:
        self.silence = silence
        self._keep_alive = {} if keep_alive is None else {"keep_alive": keep_alive}
        self._reasoners = Reasoners()
        self._hearing = Hearing()
        self._mended: dict[str, str] = {}
        """For each model that has a mended copy, the Modelfile that it was made from."""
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

    def reads_on_after_hang_up(self) -> bool:
        """Before 0.30, Ollama reads a prompt to its end even when the caller has gone."""
        version = str(self._glance("/api/version").get("version"))
        return [int(number) for number in re.findall(r"\d+", version)] < [0, 30]

    def show(self, model: str) -> dict[str, Any]:
        seconds = min(self.silence, QUICK_CALL_SECONDS)
        return self._post("/api/show", model, {}, seconds)

    def describe(self, model: str) -> ModelInfo:
        shown = self.show(model)
        details = shown.get("model_info") or {}
        return ModelInfo(
            context_tokens=details.get(f"{details.get('general.architecture')}.context_length"),
            can_think="thinking" in shown.get("capabilities", []),
            can_use_tools="tools" in shown.get("capabilities", []),
            parameters=details.get("general.parameter_count"),
        )

    def load(self, model: str, context_tokens: int) -> bool:
        """Whether it had to be. The options are a chat's, or it would be loaded again."""
        if was_cold := self._needs_loading(model):
            body = _body(ChatRequest(model, [], context_tokens, 1)) | {"stream": False}
            self._post("/api/chat", model, body | self._keep_alive, CHAT_LOAD_SECONDS)
        return was_cold

    def embed(self, model: str, texts: list[str], seconds: float) -> list[list[float]]:
        seconds += EMBED_LOAD_SECONDS if self._needs_loading(model) else 0
        answer = self._post("/api/embed", model, {"input": texts, **self._keep_alive}, seconds)
        with as_model_errors(seconds):
            return list(answer["embeddings"])

    def chat(self, request: ChatRequest) -> AsyncIterator[Event]:
        return self._reasoners.watch(request, self._chat)

    async def _chat(self, request: ChatRequest) -> AsyncIterator[Event]:
        body = _body(self._reasoners.with_room(request)) | self._keep_alive
        if request.tools:
            body["model"] = await asyncio.to_thread(self._name_for_tools, request.model)
        is_cold = await asyncio.to_thread(self._needs_loading, request.model)
        silence = self.silence + (CHAT_LOAD_SECONDS if is_cold else 0)
        with as_model_errors(silence):
            async with (
                self._hearing.watch(silence) as heard,
                httpx.AsyncClient(**self._options) as http,
                http.stream("POST", "/api/chat", json=body, timeout=timeout(None)) as response,
            ):
                if response.is_error:
                    self._mended.pop(request.model, None)  # Someone may have removed the copy.
                    await response.aread()
                    raise _chat_fault(response, request)
                async for line in _lines(response):
                    heard()
                    chunk = json.loads(line)
                    if "error" in chunk:
                        raise _chat_fault(httpx.Response(500, content=line), request)
                    for event in _events(chunk):
                        yield event
                    if chunk.get("done"):
                        return
        raise errors.CutOff

    def _name_for_tools(self, model: str) -> str:
        """A template that garbles tools is mended in a copy, which shares the model's weights."""
        name, shown = local_name(model), self.show(model)
        template = chat_formats.with_json_tools(shown.get("template", ""))
        if template == shown.get("template", ""):
            return name
        copy = f"advisor/{re.sub('[^a-z0-9.]+', '-', name.lower())[-80:].strip('-.')}"
        if self._mended.get(model) != shown.get("modelfile", ""):
            body = {"from": name, "template": template, "stream": False}
            try:
                self._post("/api/create", copy, body, self.silence)
            except (errors.Rejected, errors.ServerFault, errors.ModelMissing):
                return name  # A server that lets us create nothing can still chat.
            self._mended[model] = shown.get("modelfile", "")
        return copy

    def _needs_loading(self, model: str) -> bool:
        """False where the server does not tell."""
        loaded = self._glance("/api/ps").get("models")
        name = local_name(model).lower()
        return isinstance(loaded, list) and not any(
            entry.get("name", "").lower() in {name, f"{name}:latest"} for entry in loaded
        )

    def _glance(self, route: str) -> dict[str, Any]:
        """Empty on a fault, which the call that follows will report."""
        with suppress(httpx.HTTPError, ValueError, TypeError):
            return dict(self.http.get(route, timeout=GLANCE_SECONDS).json())
        return {}

    def _post(self, route: str, model: str, body: dict[str, Any], seconds: float) -> dict[str, Any]:
        with as_model_errors(seconds):
            body = {"model": local_name(model), **body}
            response = self.http.post(route, json=body, timeout=timeout(seconds))
            if response.is_error:
                raise _fault(response, model)
            return dict(response.json())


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
    return errors.of_request(response.text, request) or _fault(response, request.model)


def _fault(response: httpx.Response, model: str) -> errors.ModelError:
    said = errors.said_in(response.text, response.status_code)
    if response.status_code == 404 and "not found" in said:
        return errors.ModelMissing(model)
    return errors.of_server(response, said)
