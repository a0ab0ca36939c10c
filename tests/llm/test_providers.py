"""Advisor as a whole on each provider."""

from itertools import permutations
from types import SimpleNamespace

import numpy as np
import pytest
from django.core import serializers

from advisor_site.stack import diagnosis
from advisor_site.stack.ollama import LocalOllama, configured_ollama
from conversations.inference.embedding import embed, normalised
from conversations.inference.preparation import Preparer
from conversations.llm.client import Endpoint, api_url
from conversations.llm.ollama import local_name
from conversations.models import Message, ModelStatus, PromptRecord
from conversations.replies.writer import ReplyWriter
from conversations.services import conversations
from tests.llm.conftest import ALL, HOSTED, KEY
from tests.support.ollama import EMBED_MODEL
from tests.support.scripted import Refuse, Say, bag_of_words, calling

FIND = calling("find_claims")


@pytest.fixture
def conversation(user):
    """With the assistant whose tools are offered in every turn."""
    return conversations.start(user, "expenses")


def prepare():
    preparer = Preparer(SimpleNamespace(activity="", advice="Start it."))
    preparer.look()
    preparer.wait()


def can_use_tools():
    return ModelStatus.of("qwen3").can_use_tools


@pytest.mark.parametrize(("before", "after"), list(permutations(ALL, 2)))
def test_a_conversation_with_calls_outlasts_its_provider(
    conversation, ask, model, use, before, after
):
    model.capabilities = ["tools"]
    use(before)
    first = ask(conversation, "Anything new?", Say([FIND]), "Nothing.")
    use(after)
    second = ask(conversation, "Sure?", Say([FIND]), "Yes.")

    assert (first.content, second.content) == ("Nothing.", "Yes.")
    results = [text for role, text in model.last_prompt() if role == "tool"]
    assert results == [first.tool_calls.filter(failed=False).first().result] * 2


@pytest.mark.parametrize("provider", HOSTED)
@pytest.mark.parametrize(
    "script",
    [
        *[Refuse(status, f"{'.' * 185}{KEY}") for status in [400, 401, 403]],
        Say(["Half", {"error": f"Bad header {KEY}"}]),
    ],
)
def test_an_echoed_key_goes_no_further(conversation, ask, use, client, caplog, provider, script):
    caplog.set_level("DEBUG")
    use(provider)
    assert ask(conversation, "Hello", script).status == "failed"

    client.force_login(conversation.owner)
    page = client.get(conversation.get_absolute_url()).text
    stored = serializers.serialize("json", [*Message.objects.all(), *PromptRecord.objects.all()])
    assert KEY[:10] not in page + stored + caplog.text


def test_retry_after_is_waited_out_up_to_a_bound(conversation, ask, model, use, monkeypatch):
    pauses = []
    monkeypatch.setattr(ReplyWriter, "pause", lambda writer, seconds: pauses.append(seconds))
    model.capabilities = ["tools"]
    use("openai")

    soon = ask(conversation, "One", Refuse(429, "Slow down", {"Retry-After": "20"}), "Hello.")
    late = ask(conversation, "Two", Refuse(429, "Slow down", {"Retry-After": "600"}))

    assert (soon.content, pauses) == ("Hello.", [20])
    assert "Retry in 600 seconds" in late.error


@pytest.mark.parametrize("provider", HOSTED)
def test_a_lack_of_tools_is_learnt_once(
    transactional_db, conversation, ask, model, use, settings, provider
):
    settings.ADVISOR_EMBED_MODEL = ""
    use(provider)
    prepare()
    assert (can_use_tools(), model.requests) == (True, [])

    replies = [ask(conversation, text).status for text in ["One", "Two"]]
    assert (replies, len(model.requests), can_use_tools()) == (["done", "done"], 3, False)

    model.key, model.capabilities = "new", ["tools"]
    use(provider, key="new")  # A new client, as after a restart.
    prepare()
    assert can_use_tools() is False
    ask(conversation, "Three")
    assert can_use_tools() is True


def test_a_reply_notices_that_an_ollama_model_gained_or_lost_tools(conversation, ask, model):
    ModelStatus.objects.create(name="qwen3", can_use_tools=False)
    for capabilities in [["tools"], []]:
        model.capabilities = capabilities
        ask(conversation, "Hello")
        assert can_use_tools() is bool(capabilities)


def test_ollama_is_started_only_if_embeddings_need_it(use, settings):
    settings.OLLAMA_IS_MANAGED = True
    use("anthropic")
    assert isinstance(configured_ollama(), LocalOllama)
    settings.ADVISOR_EMBED_MODEL = ""
    assert not isinstance(configured_ollama(), LocalOllama)


def test_ollama_embeds_beside_a_provider_and_never_sees_its_key(transactional_db, model, use):
    use("openai")
    model.missing = {"qwen3"}
    prepare()
    embed("nomic-embed-text", ["hello"], "query", 5)

    assert set(ModelStatus.objects.values_list("state", "starter")) == {("ready", "")}
    assert [path for path, _ in model.requests] == ["/api/show", "/api/ps", "/api/embed"]
    assert not any(KEY in str(headers) for _, headers in model.requests)


def test_embeddings_from_a_provider_keep_their_order(model, settings):
    model.key = "embed-key"
    settings.ADVISOR_EMBED_ENDPOINT = Endpoint("openai", api_url(model.url), model.key)
    texts = ["first words", "something else"]
    expected = normalised(np.array([bag_of_words(text) for text in texts]))
    assert embed("any", texts, "passage", 5) == pytest.approx(expected)


@pytest.mark.ollama
def test_real_embeddings_are_the_same_through_either_api(ollama, settings):
    settings.OLLAMA_URL, name = ollama, local_name(EMBED_MODEL)
    native = embed(name, ["rent", "pension"], "passage", 60)
    settings.ADVISOR_EMBED_ENDPOINT = Endpoint("openai", api_url(ollama))
    assert embed(name, ["rent", "pension"], "passage", 60) == pytest.approx(native, abs=1e-3)


@pytest.mark.parametrize("provider", HOSTED)
def test_doctor_checks_the_key(db, use, settings, monkeypatch, provider):
    monkeypatch.setattr(diagnosis, "broker", lambda: diagnosis.Finding("Broker", "Left out."))
    settings.ADVISOR_EMBED_MODEL = ""
    use(provider)
    remedies = {finding.subject: finding.remedy for finding in diagnosis.findings()}
    assert (remedies[f"Provider {provider}"], remedies["Model qwen3"]) == ("", "")
    assert "Model server" not in remedies

    use(provider, key="mistyped")
    report = str(list(diagnosis.findings()))
    assert "ADVISOR_API_KEY" in report
    assert "mistyped" not in report
