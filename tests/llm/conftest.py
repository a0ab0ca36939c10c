import pytest

from conversations.inference.clients import _hosted
from conversations.llm.client import Endpoint, api_url
from conversations.llm.providers import PROVIDERS

KEY = "sk-test-0123456789abcdef"
HOSTED = list(PROVIDERS)
ALL = ["ollama", *HOSTED]


@pytest.fixture
def use(model, settings):
    """Chat through a provider, on the scripted server unless another is given."""
    model.key = KEY

    def use(provider, url=model.url, key=KEY):
        settings.OLLAMA_URL = url
        hosted = provider in HOSTED
        settings.ADVISOR_CHAT_ENDPOINT = Endpoint(provider, api_url(url), key) if hosted else None

    yield use
    _hosted.cache_clear()  # A later server may get the same port.
