from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.urls import reverse
from django.utils import timezone

from conversations.erasure import purging
from conversations.errors import Conflict, TooFast
from conversations.models import Conversation, Message
from conversations.services import chat, conversations
from tests.api.conftest import api_for
from tests.transfer.conftest import file_of, talk


@pytest.fixture(autouse=True)
def two_a_minute(settings):
    settings.ADVISOR_RATE_LIMIT = 2


@pytest.fixture
def advance(monkeypatch):
    """Stop the clock, and return a function that moves it by some seconds."""
    moments = [timezone.now().replace(microsecond=0)]
    monkeypatch.setattr(timezone, "now", lambda: moments[-1])
    return lambda seconds: moments.append(moments[-1] + timedelta(seconds=seconds))


def test_the_limit_slides_and_outlasts_deletion(user, outsider, conversation, advance):
    chat.send(conversation, "One")
    advance(20)
    chat.send(conversation, "Two")
    purging.delete_conversation(conversation)
    another = conversations.start(user)

    with pytest.raises(TooFast, match=r"2 messages a minute\. Try again in 40 seconds"):
        chat.send(another, "Three")
    chat.send(conversations.start(outsider), "Mine")

    advance(40)
    chat.send(another, "Three")
    with pytest.raises(TooFast, match="20 seconds"):
        chat.send(another, "Four")


def test_every_way_to_ask_is_refused_and_changes_nothing(user, client, conversation, advance):
    chat.send(conversation, "One")
    reply = chat.send(conversation, "Two")
    chat.stop(reply)
    question = conversation.messages.get(content="Two")
    before = list(Message.objects.values()), list(Conversation.objects.values())
    client.force_login(user)
    api, messages = api_for(user), f"/sessions/{conversation.pk}/messages"
    pages = {"start": [], "send": [conversation.pk], "edit": [question.pk]}
    pages |= {"retry": [reply.pk], "continue": [reply.pk]}

    for response in [
        *(client.post(reverse(name, args=args), {"text": "Hi"}) for name, args in pages.items()),
        api.call("POST", messages, {"message": "Hi"}, Prefer="respond-async"),
        api.call("POST", f"{messages}/{reply.pk}/retry"),
    ]:
        assert (response.status_code, response["Retry-After"]) == (429, "60")
        assert "limit of 2 messages a minute" in response.text
    assert (list(Message.objects.values()), list(Conversation.objects.values())) == before


def test_repeats_refusals_and_imports_are_free(user, conversation):
    first = chat.send(conversation, "One", "key")
    assert api_for(user).call("POST", "/import", file_of(talk(*"abcdef"))).status_code == 200
    with pytest.raises(Conflict):
        chat.retry(first)
    assert chat.send(conversation, "One", "key") == first

    chat.send(conversation, "Two")
    assert chat.send(conversation, "One", "key") == first


def test_waiting_messages_are_bounded_unless_the_limit_is_off(
    conversation, outsider, settings, monkeypatch
):
    monkeypatch.setattr(chat, "MAX_WAITING", 1)
    chat.stop(chat.send(conversation, "One"))
    settings.ADVISOR_RATE_LIMIT = 60
    chat.send(conversation, "Two")

    with pytest.raises(TooFast, match="waiting for a reply"):
        chat.send(conversation, "Three")
    chat.send(conversations.start(outsider), "Mine")

    settings.ADVISOR_RATE_LIMIT = 0
    chat.send(conversation, "Three")


def test_simultaneous_messages_cannot_pass_the_limit(transactional_db, user):
    def is_accepted(conversation):
        try:
            return bool(chat.send(conversation, "Hi"))
        except TooFast:
            return False
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(is_accepted, [conversations.start(user) for _ in range(8)])) == 2
