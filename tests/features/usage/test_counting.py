from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from conversations.erasure import purging
from conversations.features.usage.models import Counter, DailyUse
from conversations.models import Assistant, Message
from conversations.replies import lifecycle
from conversations.services import chat, conversations
from conversations.tools.registry import TOOLS
from tests.features.usage.conftest import counts
from tests.replies.test_tool_rounds import Echo, echo
from tests.support.scripted import Refuse, Say, thinking
from tests.support.worker import together


def test_replies_add_up_for_their_own_user(user, outsider, conversation, ask):
    ask(conversation, "One", Say(["a", "b"]))
    ask(conversations.start(user, temporary=True), "Two", "c")

    assert (counts(user), counts(outsider)) == ([(246, 3)], [])


def test_every_round_of_tools_counts(user, model, ask, monkeypatch):
    monkeypatch.setitem(TOOLS, "echo", Echo)
    Assistant.objects.update(tools=["echo"])
    model.capabilities.append("tools")

    ask(conversations.start(user), "Go", echo("a"), echo("b"), "Done.")

    assert counts(user) == [(3 * 123, 3)]
    timed = Counter.objects.filter(name__regex=r"^first_token:[\d+]")
    assert [each.value for each in timed] == [1]


@pytest.mark.parametrize(("ending", "status"), [([{"done": True}], "done"), ([], "failed")])
def test_what_the_server_did_not_count_is_estimated(user, conversation, ask, ending, status):
    reply = ask(conversation, "Hi", Say([thinking("Well now"), " One two", *ending], None))

    assert reply.status == status
    assert counts(user) == [(reply.receipt.estimated_tokens, 4)]


def test_a_call_that_the_server_turns_away_is_free(user, conversation, ask):
    assert ask(conversation, "Hi", Refuse(400, "No")).status == "failed"
    assert counts(user) == []

    ask(conversation, "Hi", Refuse(500, "Busy"), "Hello")
    assert counts(user) == [(123, 1)]


def give_up_on(reply):
    Message.objects.update(heartbeat_at=timezone.now() - timedelta(hours=1))
    return lifecycle.fail_abandoned() or give_up_on(reply)  # Its worker may have renewed it.


@pytest.mark.parametrize(
    "act",
    [
        chat.stop,
        lambda reply: purging.delete_conversation(reply.conversation),
        lambda reply: lifecycle.in_progress.interrupt(),
        give_up_on,
    ],
    ids=["stopped", "deleted", "worker stops", "worker given up on"],
)
def test_a_reply_that_is_cut_off_is_estimated_once(user, cut_in, act):
    estimate = cut_in(act)

    assert counts(user) == [(estimate, 3)]


def test_counts_go_with_the_account_even_during_a_reply(user, cut_in):
    DailyUse.add(user.pk, 5, 5)

    estimate = cut_in(lambda reply: purging.delete_account(user))

    assert not DailyUse.objects.exists()
    assert Counter.objects.get(name="tokens:prompt").value == estimate


def test_workers_lose_none_of_each_others_counts(transactional_db, user):
    def count():
        DailyUse.add(user.pk, 2, 1)
        Counter.add({"a": 1, "b": 2})

    together(*[count] * 6)

    assert counts(user) == [(12, 6)]
    assert dict(Counter.objects.values_list()) == {"a": 6, "b": 12}


def test_a_turn_costs_few_queries(conversation, ask):
    ask(conversation, "The first of the day")

    with CaptureQueriesContext(connection) as made:
        ask(conversation, "Hi")

    # One to send, one to begin, and two for the call. One more, after the commit, for the outcome.
    assert sum("usage_" in query["sql"] for query in made) == 4
