import pytest
from django.core.exceptions import ImproperlyConfigured

from advisor_site.environment import chat_endpoint, embed_endpoint
from conversations.llm.client import Endpoint, api_url
from tests.llm.conftest import KEY


@pytest.fixture
def read(monkeypatch):
    def read(**settings):
        usual = {"PROVIDER": "openai", "BASE_URL": "https://chat.test", "API_KEY": KEY}
        for name, value in (usual | settings).items():
            monkeypatch.setenv(f"ADVISOR_{name}", value)
        chat = chat_endpoint()
        return chat, embed_endpoint(chat)

    return read


@pytest.mark.parametrize("ending", ["", "/", "/v1", "/v1/"])
def test_the_version_is_optional(ending):
    assert api_url(f"http://chat.test:81/api{ending}") == "http://chat.test:81/api/v1"


def test_settings_as_people_type_them(read):
    chat, embed = read(PROVIDER="OpenAI", API_KEY=f' "{KEY}"\n')
    assert (chat, embed) == (Endpoint("openai", "https://chat.test/v1", KEY), None)
    assert KEY not in repr(chat)


@pytest.mark.parametrize(
    ("url", "key"), [("", KEY), ("https://chat.test/v1/", KEY), ("https://other.test", "")]
)
def test_the_chat_key_goes_to_no_other_address(read, url, key):
    assert read(EMBED_PROVIDER="openai", EMBED_BASE_URL=url)[1].key == key


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("PROVIDER", "gpt"),
        ("EMBED_PROVIDER", "anthropic"),
        ("BASE_URL", "chat.test"),
        ("BASE_URL", f"https://me:{KEY}@chat.test"),
        ("BASE_URL", f"https://chat.test?key={KEY}"),
        ("API_KEY", f"{KEY}\u200b"),
    ],
)
def test_a_bad_setting_is_named_and_not_quoted(read, name, value):
    with pytest.raises(ImproperlyConfigured, match=f"ADVISOR_{name} ") as raised:
        read(**{name: value})
    assert KEY not in str(raised.value)


@pytest.mark.parametrize(
    ("host", "is_local"),
    [("localhost:1", True), ("[::1]", True), ("10.0.0.2", True), ("chat.test", False)],
)
def test_local_servers_are_told_from_public_ones(host, is_local):
    assert Endpoint("openai", f"http://{host}/v1").is_local is is_local
