"""Reading the settings that choose a provider. No endpoint means Ollama, at OLLAMA_HOST."""

from collections.abc import Callable, Iterable

from advisor_site.environment import setting
from conversations.llm.endpoint import Endpoint, api_key, api_url
from conversations.llm.providers import PROVIDERS


def chat_endpoint() -> Endpoint | None:
    provider = setting("ADVISOR_PROVIDER", _ollama_or(PROVIDERS), "ollama")
    if provider == "ollama":
        return None
    url = setting("ADVISOR_BASE_URL", api_url, PROVIDERS[provider].default_url)
    return Endpoint(provider, url, setting("ADVISOR_API_KEY", api_key, ""))


def embed_endpoint(chat: Endpoint | None) -> Endpoint | None:
    able = [name for name, client in PROVIDERS.items() if hasattr(client, "embed")]
    provider = setting("ADVISOR_EMBED_PROVIDER", _ollama_or(able), "ollama")
    if provider == "ollama":
        return None
    usual = chat.url if chat and chat.provider == provider else PROVIDERS[provider].default_url
    url = setting("ADVISOR_EMBED_BASE_URL", api_url, usual)
    shared_key = chat.key if chat and chat.url == url else ""
    key = setting("ADVISOR_EMBED_API_KEY", api_key, shared_key)
    return Endpoint(provider, url, key, prefix="ADVISOR_EMBED")


def _ollama_or(others: Iterable[str]) -> Callable[[str], str]:
    names = ["ollama", *others]

    def parse(text: str) -> str:
        if text.lower() not in names:
            raise ValueError(f"choose one of {', '.join(names)}.")
        return text.lower()

    return parse
