"""What is sent to a model and what comes back, in the same shape for every provider."""

from dataclasses import dataclass
from typing import Literal

Role = Literal["system", "user", "assistant"]


@dataclass(frozen=True)
class ChatMessage:
    role: Role
    content: str


@dataclass(frozen=True)
class ChatRequest:
    model: str
    messages: list[ChatMessage]
    context_tokens: int
    reply_tokens: int
    temperature: float = 0.7
    think: bool = False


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
