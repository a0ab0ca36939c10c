"""A request's body. What would give a wrong result if it were ignored is refused."""

import json
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from conversations.api.errors import why_unreadable
from conversations.models import Message
from conversations.text import storable

from .errors import Invalid

MAX_BYTES = 8 * 2**20
MAX_MESSAGES = 10_000
MAX_STOPS = 16
TOO_LARGE = "The request is over the limit of 8 MB. Leave out the oldest messages: they are stored."
NO_TOOLS = "Advisor runs its own tools, and cannot call a client's. Turn tool calling off."
ONLY_TEXT = "Only text is supported. Add images and files on Advisor's own pages."

# Each parameter with the values that ask for nothing, and what to say of any other.
UNSUPPORTED: dict[str, tuple[list[object], str]] = {
    "n": ([1], "Only one reply is made. Send a request for each."),
    "tools": ([[]], NO_TOOLS),
    "functions": ([[]], NO_TOOLS),
    "tool_choice": (["none", "auto"], NO_TOOLS),
    "function_call": (["none", "auto"], NO_TOOLS),
    "response_format": ([{"type": "text"}], "A reply's format cannot be enforced. Leave it out."),
    "logprobs": ([False], "Probabilities are not available. Leave it out."),
    "logit_bias": ([{}], "Tokens cannot be biased. Leave it out."),
    "modalities": ([["text"]], "Replies are text only. Leave it out."),
    "audio": ([], "Replies are text only. Leave it out."),
    "web_search_options": ([], "Advisor does not search the web. Leave it out."),
}


class Lenient(BaseModel):
    model_config = ConfigDict(extra="ignore", defer_build=True)


class Said(Lenient):
    role: Literal["system", "developer", "user", "assistant"]
    content: str = ""
    tool_calls: None = None
    function_call: None = None

    @field_validator("role", mode="before")
    @classmethod
    def _not_a_tool(cls, role: Any) -> Any:
        if role in ("tool", "function"):
            raise ValueError(NO_TOOLS)
        return role

    @field_validator("tool_calls", "function_call", mode="before")
    @classmethod
    def _no_calls(cls, calls: Any) -> None:
        if calls:
            raise ValueError(NO_TOOLS)

    @field_validator("content", mode="before")
    @classmethod
    def _as_text(cls, content: Any) -> Any:
        if isinstance(content, list):
            content = "\n".join(map(_text_of, content))
        if isinstance(content, str):
            return storable(content).replace("\r\n", "\n").strip()
        return "" if content is None else content


def _text_of(part: Any) -> str:
    match part:
        case {"type": "text", "text": str(text)} | {"type": "refusal", "refusal": str(text)}:
            return text
    raise ValueError(ONLY_TEXT)


class StreamOptions(Lenient):
    include_usage: bool | None = None


class Body(Lenient):
    model: str
    messages: list[Said] = Field(min_length=1, max_length=MAX_MESSAGES, fail_fast=True)
    stream: bool | None = None
    stream_options: StreamOptions | None = None
    temperature: float | None = Field(None, ge=0, le=2)
    stop: list[str] = Field([], max_length=MAX_STOPS)
    max_tokens: int | None = Field(None, ge=1, lt=2**31)
    max_completion_tokens: int | None = Field(None, ge=1, lt=2**31)

    @field_validator("stop", mode="before")
    @classmethod
    def _as_list(cls, stop: Any) -> Any:
        return [each for each in (stop if isinstance(stop, list) else [stop]) if each]

    @property
    def instructions(self) -> str:
        return "\n\n".join(m.content for m in self.messages if m.role in {"system", "developer"})

    @property
    def talk(self) -> list[Said]:
        return [each for each in self.messages if each.role in {"user", "assistant"}]

    @property
    def reply_tokens(self) -> int | None:
        return self.max_completion_tokens or self.max_tokens

    @property
    def streams_usage(self) -> bool:
        return bool(self.stream_options and self.stream_options.include_usage)


def parse(raw: bytes) -> Body:
    try:
        fields = json.loads(raw)
    except RecursionError:
        raise Invalid("The body is nested too deeply. Send `model` and `messages`.") from None
    except ValueError as error:
        raise Invalid(why_unreadable(error)) from None
    if not isinstance(fields, dict):
        raise Invalid("The body is not a JSON object. Send one with `model` and `messages`.")
    _refuse_the_unsupported(fields)
    try:
        body = Body.model_validate(fields)
    except ValidationError as error:
        fault = error.errors()[0]
        place, cause = ".".join(map(str, fault["loc"])), fault["msg"].removeprefix("Value error, ")
        raise Invalid(f"{place}: {cause.removesuffix('.')}.", place) from None
    if not body.talk or body.talk[-1].role != "user":
        raise Invalid("messages: The last one must be the user's. Add a question.", "messages")
    refuse_if_long(body.instructions, "The system message")
    return body


def _refuse_the_unsupported(fields: dict[str, Any]) -> None:
    if fields.get("tool_choice") == "none":
        fields.pop("tools", None)
    for name, (harmless, advice) in UNSUPPORTED.items():
        if fields.get(name) not in [None, *harmless]:
            raise Invalid(f"{name}: {advice}", name, "unsupported_parameter")


def refuse_if_long(text: str, what: str) -> None:
    if len(text) > Message.MAX_CHARACTERS:
        limit = f"the limit is {Message.MAX_CHARACTERS:,}"
        raise Invalid(f"{what} has {len(text):,} characters, and {limit}. Shorten it.", "messages")
