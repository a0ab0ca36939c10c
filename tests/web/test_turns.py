import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from pytest_django.asserts import assertContains, assertNotContains

from conversations.models import Conversation
from conversations.replies.generation import answer_waiting
from conversations.services import chat, conversations, waiting
from tests.support.scripted import Say, thinking


def send(client, conversation, text, **data):
    return client.post(reverse("send", args=[conversation.pk]), {"text": text, "last": 0, **data})


def poll(client, reply, **query):
    return client.get(reverse("poll", args=[reply.pk]), {"seen": 0, **query})


def test_a_repeated_first_message_makes_one_conversation(client):
    data = {"text": "Hi", "request_key": "k", "temporary": "on"}
    first, second = (client.post(reverse("start"), data) for _ in range(2))
    conversation = Conversation.objects.get()
    assert first.url == second.url == conversation.get_absolute_url()
    assert conversation.messages.count() == 2
    assertContains(client.get(first.url), "deleted after 30 idle minutes")


def test_two_users_may_use_the_same_key(client, outsider):
    data = {"text": "Hi", "request_key": "k"}
    mine = client.post(reverse("start"), data)
    client.force_login(outsider)
    assert client.post(reverse("start"), data).url != mine.url


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ({"text": " "}, "empty"),
        ({"text": "a" * 32_001}, "32,001 characters"),
        ({"text": "1" * 20_000}, "8,192"),
        ({"text": "Hi", "assistant": "<b>"}, "no assistant"),
    ],
)
def test_a_refused_first_message_says_why_and_leaves_nothing(client, data, cause):
    response = client.post(reverse("start"), data)
    assertContains(response, cause, status_code=422)
    assert response["Content-Type"].startswith("text/plain")
    assert not Conversation.objects.exists()


def test_a_key_repeats_only_with_the_same_text(client, conversation):
    for text in ["One", "One", "Two"]:
        send(client, conversation, text, request_key="k")
    assert [m.content for m in conversation.messages.filter(role="user")] == ["One", "Two"]


@pytest.mark.parametrize(
    ("text", "shown"),
    [("a\x00b", ">ab<"), ('"rent" OR (', "&quot;rent&quot; OR ("), ("<i>100%", "&lt;i&gt;100%")],
)
def test_a_question_is_plain_words(client, conversation, text, shown):
    assertContains(send(client, conversation, text), shown)


@pytest.mark.parametrize(
    "steps", [["<think>hm</think>Save it"], ["hm</think>Save it"], [thinking("hm"), "Save it"]]
)
def test_reasoning_is_folded_away(client, conversation, ask, steps):
    response = poll(client, ask(conversation, "Hi", Say(steps)))
    assertContains(response, "<p>Save it</p>")
    assertContains(response, '<summary>Reasoning</summary><div class="text" dir="auto">hm<')


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        (Say([]), ["empty reply"]),
        (Say(["So far"], None), ["So far", "cut off"]),
        (Say(["So far", 0.2, {"error": "<b>broke"}], None), ["So far", "&lt;b&gt;broke"]),
    ],
)
def test_a_failed_reply_says_why_and_offers_retry(client, conversation, ask, script, expected):
    reply = ask(conversation, "Hi", script)
    for text in [*expected, ">Retry<"]:
        assertContains(poll(client, reply), text)
    retried = client.post(reverse("retry", args=[reply.pk]))
    assertContains(retried, "Queued")
    assertNotContains(retried, ">Retry<")
    assert client.post(reverse("retry", args=[reply.pk])).status_code == 409


def test_a_failed_regenerate_says_why_under_the_reply_that_stays(client, conversation, ask, model):
    good = ask(conversation, "Hi", "Good")
    attempt = chat.retry(good)
    model.will(Say([]))
    answer_waiting()

    current = poll(client, attempt).text

    for text in ["<p>Good</p>", ">Regenerate<", "Regenerate failed", "empty reply"]:
        assert text in current


def test_a_question_whose_reply_was_deleted_can_be_answered_again(client, conversation, ask):
    deleted = reverse("delete_message", args=[ask(conversation, "Hi").pk])
    again = reverse("retry", args=[conversation.messages.first().pk])
    assert client.post(again).status_code == 409

    assertContains(client.post(deleted, follow=True), again)

    assertContains(client.post(again), "Queued")
    assert client.post(again).status_code == 409


def test_a_reply_that_was_cut_short_is_continued_once(client, conversation, ask):
    reply = ask(conversation, "Hi", Say(["Half"], "length"))
    assertContains(poll(client, reply), "cut short")
    for _ in range(2):
        assertContains(client.post(reverse("continue", args=[reply.pk])), chat.CONTINUE)
    assert chat.last_turn(conversation) == 2


def test_a_poll_is_held_only_while_the_page_is_current(client, conversation, monkeypatch):
    reply = chat.send(conversation, "Hi")
    held = []

    async def for_change(reply_id, seen, seconds):
        held.append((reply_id, seen))

    monkeypatch.setattr(waiting, "for_change", for_change)
    assertContains(poll(client, reply, seen=7), "data-poll")
    assert held == []
    poll(client, reply)
    chat.stop(reply)
    assertNotContains(poll(client, reply, seen=1), "data-poll")
    assert held == [(reply.pk, 0)]


def test_a_poll_costs_the_same_in_a_long_conversation(client, user, fill):
    costs = []
    for turns in [1, 300]:
        conversation = conversations.start(user)
        fill(conversation, turns)
        reply = chat.send(conversation, "Hi")
        with CaptureQueriesContext(connection) as queries:
            response = poll(client, reply, seen=9, last=reply.turn)
        costs.append((len(queries), response.text.count("<article")))
    assert costs == [(7, 2), (7, 2)]


def test_a_page_that_is_far_behind_is_loaded_again(client, conversation, fill):
    fill(conversation, 30)
    assert send(client, conversation, "Hi", last=2).url == conversation.get_absolute_url()


def test_a_malformed_parameter_is_named(client, conversation):
    assertContains(poll(client, chat.send(conversation, "Hi"), seen="x"), "seen", status_code=422)
