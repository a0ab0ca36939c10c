"""What is sent to a model and what comes back, in the same shape for every provider."""

import json
import re
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, Literal

MARKER = re.compile(
    r"""
      <[|｜][^<>\n]{1,60}>                  # ChatML, Llama 3, Phi, DeepSeek
    | <\w{1,30}\|>
    | </?(s|bos|eos|think|tools|tool_call|tool_response|(start|end)_of_\w{1,20})>
    | <</?SYS>>
    | \[/?(INST|SYSTEM_PROMPT|AVAILABLE_TOOLS|TOOL_CALLS|TOOL_RESULTS)\]
    """,
    re.VERBOSE,
)
LOOKALIKES = str.maketrans("<>[]", "‹›‹›")


def defused(text: str) -> str:
    """A marker stays readable, but is no longer the token that it spelt."""
    markers = 1
    while markers:  # Defusing one can complete another around it.
        text, markers = MARKER.subn(lambda marker: marker[0].translate(LOOKALIKES), text)
    return text


Role = Literal["system", "user", "assistant", "tool"]


@dataclass(frozen=True)
class ToolSpec:
    name: str
    description: str
    parameters: dict[str, Any]
    """A JSON schema."""

    @cached_property
    def definition(self) -> dict[str, Any]:
        """Kept, since a reply needs it many times and `asdict` copies the whole schema."""
        return asdict(self)


@dataclass(frozen=True)
class Call:
    """The model's request to run a tool."""

    id: str
    name: str
    arguments: str
    """JSON as the model wrote it, so not always valid."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "arguments", defused(self.arguments))

    def as_object(self) -> dict[str, Any]:
        """For the servers that take a call's arguments back only as an object."""
        try:
            parsed = json.loads(self.arguments, parse_constant=str)
        except (ValueError, RecursionError):
            return {}
        return parsed if isinstance(parsed, dict) else {}

    def as_json(self) -> str:
        """Always valid, since servers parse the calls in a history and refuse a broken one."""
        return json.dumps(self.as_object(), ensure_ascii=False)


@dataclass(frozen=True)
class ChatMessage:
    role: Role
    content: str
    calls: tuple[Call, ...] = ()
    answers: Call | None = None
    """The call that a tool's message is the result of."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "content", defused(self.content))


def calls_as_text(messages: list[ChatMessage]) -> list[ChatMessage]:
    """For a request that offers no tools, where some APIs refuse a history that has calls."""
    plain: list[ChatMessage] = []
    for message in messages:
        role, text = message.role, message.content
        if call := message.answers:
            role, text = "user", f"[The tool {call.name}, given {call.arguments}, said]\n{text}"
        if plain and text and plain[-1].role == role:
            text = f"{plain.pop().content}\n\n{text}"
        if text:
            plain.append(ChatMessage(role, text))
    return plain


def as_sent(messages: list[ChatMessage], tools: tuple[ToolSpec, ...]) -> list[ChatMessage]:
    """Past calls become text where no tools are offered, since a template may drop them."""
    if tools or not any(message.answers for message in messages):
        return messages
    plain = calls_as_text(messages)
    # Warming ends with a blank question, without which the last reply would be continued.
    is_lost = messages[-1].role == "user" and plain[-1].role != "user"
    return [*plain, messages[-1]] if is_lost else plain


@dataclass(frozen=True)
class ChatRequest:
    model: str
    messages: list[ChatMessage]
    context_tokens: int
    reply_tokens: int
    temperature: float = 0.7
    think: bool = False
    tools: tuple[ToolSpec, ...] = ()
    schema: dict[str, Any] | None = None
    """A JSON schema that the reply must follow."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "messages", as_sent(self.messages, self.tools))


@dataclass(frozen=True)
class ModelInfo:
    context_tokens: int | None = None
    can_think: bool = False
    can_use_tools: bool | None = False
    """None when only trying will tell."""
    parameters: int | None = None
    """The model's size, where the server tells it."""

    @property
    def is_small(self) -> bool:
        """Too small to be trusted with choosing a tool or copying a figure."""
        return self.parameters is not None and self.parameters < 4 * 10**9


@dataclass(frozen=True)
class Text:
    text: str


@dataclass(frozen=True)
class Reasoning:
    text: str


@dataclass(frozen=True)
class Done:
    """The last event of every complete reply."""

    prompt_tokens: int | None = None
    reply_tokens: int | None = None
    cut_short: bool = False


Event = Text | Reasoning | Call | Done
