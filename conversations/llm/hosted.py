"""What the clients of hosted APIs share: a key, a stream of events, and learning by refusal."""

import json
import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import AsyncIterator
from dataclasses import replace
from typing import Any, ClassVar

import httpx
from httpx_sse import EventSource

from conversations.llm import errors
from conversations.llm.client import Endpoint
from conversations.llm.messages import ChatRequest, Event, ModelInfo, calls_as_text
from conversations.llm.reasoning import Reasoners
from conversations.llm.transport import QUICK_CALL_SECONDS, as_model_errors, timeout, tls_context

Json = dict[str, Any]

NO_CREDIT = re.compile("insufficient_quota|credit balance is too low|billing_error")
MUST_REASON = re.compile(
    "reasoning is mandatory"  # OpenRouter
    "|does not support 'none'"  # OpenAI
    "|thinking.type.disabled"  # Anthropic
)

ACCEPTED = {"type", "title", "description", "enum", "const", "$ref"}


class Hosted(ABC):
    default_url: ClassVar[str]
    chat_route: ClassVar[str]
    optional: ClassVar[dict[str, str]]
    """Parameters that only some models take, each with the word that its refusal holds."""

    def __init__(self, endpoint: Endpoint, silence: float) -> None:
        self.endpoint = endpoint
        self.url = endpoint.url
        self.silence = silence
        # No API tells what a model takes. Kept for one run, so that a restart asks afresh.
        self.refused: defaultdict[str, set[str]] = defaultdict(set)
        self._reasoners = Reasoners()
        self._options: Json = {
            "base_url": endpoint.url,
            "headers": self.headers(endpoint.key),
            "timeout": timeout(silence),
            "verify": tls_context(),
            "trust_env": not endpoint.is_local,  # A proxy is for the internet only.
        }
        self.http = httpx.Client(**self._options)

    @abstractmethod
    def headers(self, key: str) -> dict[str, str]: ...

    @abstractmethod
    def body(self, request: ChatRequest) -> Json: ...

    @abstractmethod
    def events(self, chunks: AsyncIterator[Json]) -> AsyncIterator[Event]:
        """Ends with Done, or raises."""

    def check(self) -> None:
        """Make sure that the server answers and lets us in, without running a model."""
        with as_model_errors(QUICK_CALL_SECONDS):
            response = self.http.get("/models", timeout=timeout(QUICK_CALL_SECONDS))
        # A key may be allowed to chat and not to list models.
        if not response.is_success and response.status_code != 403:
            raise self.fault(response, model="")

    def is_free(self, model: str) -> bool:
        """Even a local address may be a gateway to a paid service."""
        return False

    def describe(self, model: str) -> ModelInfo:
        can_use_tools = False if "tools" in self.refused[model] else None
        return ModelInfo(can_think=True, can_use_tools=can_use_tools)

    def refused_in(self, complaint: str, body: Json) -> set[str]:
        """What a complaint, in lower case, says that the model does not take."""
        return {name for name, word in self.optional.items() if name in body and word in complaint}

    def chat(self, request: ChatRequest) -> AsyncIterator[Event]:
        return self._reasoners.watch(request, self._chat)

    async def _chat(self, request: ChatRequest) -> AsyncIterator[Event]:
        if not request.tools:
            request = replace(request, messages=calls_as_text(request.messages))
        with as_model_errors(self.silence):
            async with httpx.AsyncClient(**self._options) as http:
                response = await self._open(http, request)
                async for event in self.events(self._chunks(response, request)):
                    yield event

    def fault(self, response: httpx.Response, model: str) -> errors.ModelError:
        status, prefix = response.status_code, self.endpoint.prefix
        said = self.endpoint.without_key(errors.said_in(response.text, status))
        if status == 402 or NO_CREDIT.search(response.text):
            return errors.NoCredit()
        if status == 401:
            return errors.BadKey(prefix)
        if status == 403:
            return errors.Forbidden(said[:200], prefix)
        if model and status == 404 and "model" in said.lower():
            return errors.ModelUnknown(model, prefix)
        if status in {404, 405} or response.is_redirect:
            return errors.WrongAddress(prefix)
        return errors.of_server(response, said)

    async def _open(self, http: httpx.AsyncClient, request: ChatRequest) -> httpx.Response:
        refused = self.refused[request.model]
        while True:
            known = refused.copy()  # Another reply may learn the same while this one waits.
            left_out = known & self.optional.keys()
            whole = self.body(self._reasoners.with_room(request))
            body = {k: v for k, v in whole.items() if k not in left_out}
            sent = http.build_request("POST", self.chat_route, json=body)
            response = await http.send(sent, stream=True)
            if response.is_success:
                return response
            await response.aread()
            fault = self._chat_fault(response, request)
            complaint = response.text.lower()
            named = self.refused_in(complaint, body) - known
            if type(fault) is not errors.Rejected or not named:
                raise fault
            refused.update(named)
            if MUST_REASON.search(complaint):
                self._reasoners.models.add(request.model)

    async def _chunks(self, response: httpx.Response, request: ChatRequest) -> AsyncIterator[Json]:
        async for event in EventSource(response).aiter_sse():
            if event.data == "[DONE]":
                return
            chunk = json.loads(event.data or "{}")
            if chunk.get("error"):
                raise self._chat_fault(httpx.Response(500, text=event.data), request)
            yield chunk

    def _chat_fault(self, response: httpx.Response, request: ChatRequest) -> errors.ModelError:
        fault = errors.of_request(response.text, request) or self.fault(response, request.model)
        if isinstance(fault, errors.NoTools):
            self.refused[request.model].add("tools")
        return fault


Schema = dict[str, Any]


def strict(schema: Schema) -> Schema:
    """Objects are closed and need every property. Bounds and the like move to the description."""
    if "$ref" in schema and "$defs" not in schema:
        return {"$ref": schema["$ref"]}
    kept: Schema = {}
    hints = {}
    for word, value in schema.items():
        if word in {"properties", "$defs"}:
            kept[word] = {name: strict(part) for name, part in value.items()}
        elif word in {"anyOf", "oneOf"}:
            kept["anyOf"] = [strict(part) for part in value]
        elif word == "items":
            kept[word] = strict(value)
        elif word in ACCEPTED:
            kept[word] = value
        elif word not in {"required", "additionalProperties"}:
            hints[word] = value
    if schema.get("type") == "object":
        kept |= {"required": list(schema.get("properties", {})), "additionalProperties": False}
    if hints:
        kept["description"] = f"{schema.get('description', '')} {json.dumps(hints)}".strip()
    return kept
