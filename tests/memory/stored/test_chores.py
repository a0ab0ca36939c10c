import threading

import pytest
from django.utils import timezone

from conversations import tasks
from conversations.memory.stored import chores
from conversations.memory.stored.chores import any_due, do_chores
from conversations.models import Backoff, Fact, Lease, Message
from conversations.replies import lifecycle
from conversations.services import chat, conversations
from tests.support.chores import after, reports
from tests.support.scripted import Refuse, Say

WORK = reports(("work", "nurse", "I am a nurse"))


@pytest.fixture
def told(conversation, ask):
    return ask(conversation, "I am a nurse")


def retry_now():
    Backoff.objects.update(retry_at=timezone.now())
    do_chores()


def test_the_call_leaves_the_model_loaded_as_it_is(conversation, ask, model):
    model.context_tokens = 4096
    ask(conversation, "I am a nurse")

    do_chores()

    [reply], [call] = model.chats, model.structured_chats
    assert (call["model"], call["think"]) == (reply["model"], False)
    assert call["options"] == {"num_ctx": 4096, "num_predict": 600, "temperature": 0}


def test_nothing_starts_while_a_reply_waits(told, model):
    chat.send(told.conversation, "And?")

    do_chores()

    assert not any_due()
    assert not model.structured_chats


def test_one_worker_at_a_time(told, model):
    with Lease.on("chores"):
        do_chores()

    assert not model.structured_chats


def test_the_call_is_dropped_for_a_user_and_made_again_later(transactional_db, told, model):
    endless = Say([threading.Event()])
    model.structured = after(lambda: chat.send(told.conversation, "And?"), lambda _: endless)

    do_chores()

    assert model.hung_up.wait(10)
    chat.stop(told.conversation.messages.last())
    model.structured = WORK
    do_chores()
    assert Fact.objects.get().value == "nurse"


@pytest.mark.parametrize("answer", [Refuse(400, "no"), Say(["{not json"]), Say(['{"facts": 1}'])])
def test_a_permanent_fault_is_not_retried(told, model, answer):
    model.structured = lambda request: answer

    do_chores()
    retry_now()

    assert len(model.structured_chats) == 1
    assert not any_due()


def test_a_passing_fault_is_retried_after_a_wait_and_not_for_ever(told, model):
    model.structured = lambda request: Refuse(500, "busy")

    do_chores()
    do_chores()
    assert len(model.structured_chats) == 1
    assert not any_due()

    for _ in range(chores.TRIES + 2):
        retry_now()
    assert len(model.structured_chats) == chores.TRIES


def test_work_waits_for_a_missing_model(told, model):
    model.structured = WORK
    model.missing = {model.chats[0]["model"]}
    for _ in range(chores.TRIES + 2):
        retry_now()

    model.missing = set()
    retry_now()

    assert Fact.objects.get().value == "nurse"
    assert not Backoff.objects.exists()


def test_the_sweep_wakes_a_worker_only_when_work_is_due(told, model, monkeypatch):
    woken = []
    monkeypatch.setattr(tasks.chores, "delay", lambda: woken.append(tasks.chores()))
    monkeypatch.setattr(tasks.index, "delay", lambda: None)

    tasks.sweep()
    tasks.sweep()

    assert len(woken) == len(model.structured_chats) == 1


@pytest.fixture
def busy(told, outsider):
    """Another user's message is waiting, and the fact has been for too long."""
    Message.objects.update(created_at=timezone.now() - chores.FACTS_OVERDUE)
    return chat.send(conversations.start(outsider), "Hello")


def test_an_overdue_fact_is_read_although_the_model_is_never_idle(
    transactional_db, busy, model, settings
):
    settings.ADVISOR_MODEL_CALLS = 1
    free_calls = []
    model.structured = after(lambda: free_calls.append(lifecycle.free_calls()), WORK)

    assert any_due()
    do_chores()

    assert Fact.objects.get().value == "nurse"
    assert free_calls == [0]
    assert lifecycle.take_next() == busy


def test_chores_rest_after_their_share(busy, told, model):
    model.structured = lambda request: Say([0.5, *WORK(request).steps])
    do_chores()
    told.conversation.messages.update(read_for_facts=False)

    assert not any_due()
    Lease.objects.update(until=timezone.now())
    assert any_due()
