"""Costs that must not grow with history. benchmarks/million.py runs the same at full size."""

import tracemalloc

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from benchmarks.million import pages, store
from conversations.erasure import purging
from conversations.models import Conversation, Message
from conversations.replies import lifecycle


def test_pages_make_no_more_queries_as_history_grows(admin_client, admin_user):
    def queries(path):
        admin_client.get(path)  # The first time also fills caches.
        with CaptureQueriesContext(connection) as made:
            assert admin_client.get(path).status_code == 200
        return len(made)

    def costs(lengths):
        return [queries(path) for path in pages(store(admin_user, lengths)[0]).values()]

    assert costs([1000]) == costs([4000] + [2] * 150)


def test_a_turn_makes_the_same_few_queries_at_any_length(client, user, ask):
    short, long = (queries_of_a_turn(client, user, ask, length) for length in [100, 2000])

    assert short == long
    most = {"send": 21, "poll": 6, "final poll": 16, "page": 22}
    assert {step: count for step, count in long.items() if count > most[step]} == {}


def queries_of_a_turn(client, user, ask, length):
    def queries(request, name, pk, **data):
        with CaptureQueriesContext(connection) as made:
            assert request(reverse(name, args=[pk]), data).status_code == 200
        return sum("SAVEPOINT" not in query["sql"] for query in made)

    client.force_login(user)
    (conversation,) = store(user, [length])
    last = ask(conversation, "Before").turn

    made = {"send": queries(client.post, "send", conversation.pk, text="Why?", last=last)}
    reply = lifecycle.take_next()
    lifecycle.write(reply, content="Because")
    made["poll"] = queries(client.get, "poll", reply.pk, seen=0, last=reply.turn)
    lifecycle.finish(reply, cut_short=False)
    made["final poll"] = queries(client.get, "poll", reply.pk, seen=0, last=reply.turn)
    made["page"] = queries(client.get, "conversation", conversation.pk)

    return made


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(purging, "MESSAGES_PER_BATCH", 100)


def test_each_batch_of_a_purge_makes_the_same_queries(user, small_batches):
    def queries(batches):
        store(user, [100 * batches + 50])
        with CaptureQueriesContext(connection) as made:
            assert purging.purge(Conversation.objects.all()) == purging.Counts(
                1, 100 * batches + 50
            )
        return len(made)

    one, two, five = map(queries, [1, 2, 5])
    assert five - two == 3 * (two - one)
    assert two - one <= 17


def test_purging_a_long_conversation_does_not_load_it(user, small_batches):
    store(user, [1000])
    Message.objects.update(content="x" * 20_000)
    tracemalloc.start()
    try:
        purging.purge(Conversation.objects.all())
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert not Conversation.objects.exists()
    assert peak < 1_500_000
