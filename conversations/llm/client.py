"""What the rest of Advisor asks of a model server, whoever provides it."""

from collections.abc import AsyncIterator
from typing import Protocol

from conversations.llm.messages import ChatRequest, Event, ModelInfo


class Client(Protocol):
    """Every method raises a ModelError when it fails."""

    def is_free(self, model: str) -> bool:
        """Whether a call costs only time, so that warming the server's cache is worth one."""

    def describe(self, model: str) -> ModelInfo: ...

    def chat(self, request: ChatRequest) -> AsyncIterator[Event]:
        """Calls come whole, and Done comes last."""


class Embedder(Client, Protocol):
    def embed(self, model: str, texts: list[str], seconds: float) -> list[list[float]]: ...
