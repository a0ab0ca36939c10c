"""What is sent to a model and what comes back, in the same shape for every provider."""

from dataclasses import dataclass
from typing import Any, Literal

from conversations.llm.markers import defused

Role = Literal["system", "user", "assistant"]


@dataclass(frozen=True)
class ChatMessage:
    role: Role
    content: str

    def __post_init__(self) -> None:
        object.__setattr__(self, "content", defused(self.content))


@dataclass(frozen=True)
class ChatRequest:
    model: str
    messages: list[ChatMessage]
    context_tokens: int
    reply_tokens: int
    temperature: float = 0.7
    think: bool = False
    schema: dict[str, Any] | None = None
    """A JSON schema that the reply must follow."""


@dataclass(frozen=True)
class ModelInfo:
    context_tokens: int | None = None
    can_think: bool = False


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


Event = Text | Reasoning | Done
