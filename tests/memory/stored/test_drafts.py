import json

import pytest
from django.apps import apps
from django.core import serializers

from conversations import tasks
from conversations.erasure import forgetting
from conversations.llm.client import Endpoint
from conversations.memory.stored import index
from conversations.models import Message
from conversations.replies import prompt_records
from conversations.services import conversations
from tests.api.conftest import api_for
from tests.support.chores import text_of

BOAT = "My narrowboat is moored at Oxford."
DOG = "My greyhound is called Biscuit."


@pytest.fixture(autouse=True)
def past(user, ask):
    for text in [BOAT, DOG, *(f"Plain words fill line {number}." for number in range(6))]:
        ask(conversations.start(user), text)
    Message.objects.update(read_for_facts=True)
    index.catch_up()


@pytest.fixture
def queued():
    return []


@pytest.fixture
def type_in(user, conversation, queued, monkeypatch, django_capture_on_commit_callbacks):
    monkeypatch.setattr(tasks.warm, "delay", lambda *a: (queued.append(a), tasks.warm(*a)))

    def type_in(draft, who=user):
        with django_capture_on_commit_callbacks(execute=True):
            path = f"/sessions/{conversation.pk}/typing"
            return api_for(who).call("POST", path, {"message": draft}).status_code

    return type_in


def test_what_a_draft_recalls_has_been_read_by_the_time_it_is_sent(
    conversation, type_in, ask, model
):
    assert type_in("Should I sell my narrowboat") == 204
    ask(conversation, "Should I sell my narrowboat soon?")

    ahead = text_of(model.warmings[-1]).rstrip()
    assert BOAT in ahead
    assert text_of(model.chats[-1]).removeprefix(ahead).strip() == (
        "Should I sell my narrowboat soon?"
    )


def test_what_was_read_keeps_its_place_and_the_rest_follows(conversation, type_in, ask, model):
    type_in("Should I insure my greyhound")
    reply = ask(conversation, "Should I insure my greyhound or my narrowboat?")

    sent = text_of(model.chats[-1])
    assert sent.index(DOG) < sent.index(BOAT)
    shown = prompt_records.read(reply.receipt).prompt.messages()
    assert [(message.role, message.content) for message in shown] == model.last_prompt()


def test_what_only_the_draft_recalled_is_not_sent(conversation, type_in, ask, model):
    type_in("Should I insure my greyhound")
    ask(conversation, "Should I sell my narrowboat?")

    assert DOG in text_of(model.warmings[-1])
    assert DOG not in text_of(model.chats[-1])


def test_what_is_deleted_meanwhile_is_not_sent_ahead_again(conversation, type_in, model):
    type_in("Should I insure my greyhound")
    forgetting.delete_message(Message.objects.get(content=DOG))
    model.warmings.clear()

    tasks.warm(conversation.pk)

    assert model.warmings
    assert DOG not in json.dumps(model.warmings)


def test_the_same_draft_is_not_read_twice(type_in, model):
    type_in("Should I sell my narrowboat")
    model.warmings.clear()

    type_in("Should I sell my narrowboat or")

    assert not model.warmings


def test_a_draft_is_neither_stored_nor_queued_nor_logged(type_in, queued, model, caplog):
    caplog.set_level("DEBUG")
    type_in("Should I sell my narrowboat to Zebedee")

    rows = [row for table in apps.get_models() for row in table._base_manager.all()]
    kept = serializers.serialize("json", rows) + str(queued) + caplog.text
    assert BOAT in text_of(model.warmings[-1])
    assert "zebedee" not in kept.lower()


@pytest.mark.parametrize("hosted", ["ADVISOR_CHAT_ENDPOINT", "ADVISOR_EMBED_ENDPOINT"])
def test_a_draft_never_reaches_a_hosted_provider(type_in, model, settings, hosted):
    setattr(settings, hosted, Endpoint("openai", f"{model.url}/v1", "key"))
    model.requests.clear()

    assert type_in("Should I sell my narrowboat") == 204

    assert not [path for path, _ in model.requests if path.startswith("/v1")]


def test_nobody_types_in_anothers_conversation(type_in, outsider, model):
    assert type_in("Should I sell my narrowboat", outsider) == 404
    assert not model.warmings


@pytest.mark.parametrize("question", ["Could you say that more simply?", "Are narrow banks safe?"])
def test_a_follow_up_or_a_general_question_carries_no_recalled_text(conversation, ask, question):
    assert ask(conversation, "Should I sell my narrowboat?").receipt.sources["recall"]
    assert not ask(conversation, question).receipt.sources["recall"]
