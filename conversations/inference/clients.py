"""The model clients that the settings describe."""

from functools import cache
from typing import cast

from django.conf import settings

from conversations.llm.client import Client, Embedder, Endpoint
from conversations.llm.ollama import Ollama
from conversations.llm.providers import PROVIDERS

_ollama = cache(Ollama)


def ollama_client() -> Ollama:
    silence, keep_alive = settings.ADVISOR_TIMEOUT, settings.ADVISOR_KEEP_ALIVE
    return _ollama(settings.OLLAMA_URL, silence.total_seconds(), keep_alive.total_seconds())


def chat_client() -> Client:
    return _client(settings.ADVISOR_CHAT_ENDPOINT)


def embed_client() -> Embedder:
    """The settings accept only a provider that can embed."""
    return cast(Embedder, _client(settings.ADVISOR_EMBED_ENDPOINT))


def client_of(model: str) -> Client:
    return embed_client() if model == settings.ADVISOR_EMBED_MODEL else chat_client()


def needs_ollama() -> bool:
    embeds_there = settings.ADVISOR_EMBED_MODEL and not settings.ADVISOR_EMBED_ENDPOINT
    return bool(embeds_there or not settings.ADVISOR_CHAT_ENDPOINT)


def _client(endpoint: Endpoint | None) -> Client:
    if endpoint is None:
        return ollama_client()
    return _hosted(endpoint, settings.ADVISOR_TIMEOUT.total_seconds())


@cache
def _hosted(endpoint: Endpoint, silence: float) -> Client:
    return PROVIDERS[endpoint.provider](endpoint, silence)
