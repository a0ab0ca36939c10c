"""The model client that the settings describe."""

from functools import cache

from django.conf import settings

from conversations.llm.ollama import Ollama

_ollama = cache(Ollama)


def chat_client() -> Ollama:
    return _ollama(settings.OLLAMA_URL, settings.ADVISOR_TIMEOUT.total_seconds())
