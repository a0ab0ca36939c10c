"""What the rest of Advisor asks of a model server, and where a hosted one is."""

import re
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from ipaddress import ip_address
from typing import Protocol
from urllib.parse import urlsplit

from conversations.llm.messages import ChatRequest, Event, ModelInfo

VERSIONED = re.compile(r"/v\d\w*(/openai)?$")


@dataclass(frozen=True)
class Endpoint:
    provider: str
    url: str
    key: str = field(default="", repr=False)
    prefix: str = "ADVISOR"
    """How the names of its settings begin, for errors to name them."""

    @property
    def is_local(self) -> bool:
        """On this machine or a private network, as far as the address shows."""
        host = urlsplit(self.url).hostname or ""
        try:
            return not ip_address(host).is_global
        except ValueError:
            return "." not in host or host.endswith((".local", ".localhost", ".internal"))

    def without_key(self, text: str) -> str:
        return text.replace(self.key, "[key]") if self.key else text


def api_url(text: str) -> str:
    """Up to and including the API's version. No error quotes the text, which may hold a key."""
    parts = urlsplit(text.strip("\"'"))
    if parts.scheme not in {"http", "https"} or not parts.hostname or parts.port == 0:
        raise ValueError("write it like https://HOST/v1 or http://HOST:PORT.")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise ValueError("it cannot hold a login or a query. The key has a setting of its own.")
    path = parts.path.rstrip("/")
    return f"{parts.scheme}://{parts.netloc}{path if VERSIONED.search(path) else f'{path}/v1'}"


def api_key(text: str) -> str:
    key = text.strip("\"'")
    if not re.fullmatch("[!-~]*", key):
        raise ValueError("it holds a space or a character that no key has. Copy it again.")
    return key


class Client(Protocol):
    """Every method raises a ModelError when it fails."""

    def is_free(self, model: str) -> bool:
        """Whether a call costs only time, so that warming the server's cache is worth one."""

    def describe(self, model: str) -> ModelInfo: ...

    def chat(self, request: ChatRequest) -> AsyncIterator[Event]:
        """Calls come whole, and Done comes last."""


class Embedder(Client, Protocol):
    def embed(self, model: str, texts: list[str], seconds: float) -> list[list[float]]: ...
