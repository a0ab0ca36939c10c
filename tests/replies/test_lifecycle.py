from threading import Event

import pytest
from django.utils import timezone

from conversations import tasks
from conversations.erasure import purging
from conversations.models import Message, ModelStatus
from conversations.replies import lifecycle
from conversations.replies.generation import answer_waiting
from conversations.services import chat
from tests.support.scripted import Say, thinking
from tests.support.stack import eventually
from tests.support.worker import in_background, once_saved, together

pytestmark = pytest.mark.usefixtures("transactional_db")


def test_reply_passes_through_its_phases(conversation, model):
    think, write, end = Event(), Event(), Event()
    model.will(Say([think, thinking("hm"), write, "Save", end]))
    reply = chat.send(conversation, "Hello")
    phases = [reply.phase]

    with in_background():
        for saved, gate in [
            ({"status": "streaming"}, think),
            ({"reasoning": "hm"}, write),
            ({"content": "Save"}, end),
        ]:
            once_saved(reply, **saved)
            phases.append(reply.phase)
            gate.set()

    assert phases == ["queued", "waiting", "thinking", "writing"]


@pytest.mark.parametrize("written", [[], ["Half"]])
def test_stop_ends_the_model_call_and_keeps_the_text(conversation, model, written):
    model.will(Say([*written, Event()]))
    reply = chat.send(conversation, "Hello")

    with in_background():
        eventually(lambda: model.chats)
        once_saved(reply, content="".join(written))
        chat.stop(reply)
        assert model.hung_up.wait(10)

    reply.refresh_from_db()
    assert (reply.status, reply.content) == ("stopped", "".join(written))


def test_deleting_a_conversation_mid_reply_ends_the_call(conversation, model):
    model.will(Say(["Half", Event()]))
    reply = chat.send(conversation, "Hello")

    with in_background():
        once_saved(reply, content="Half")
        purging.delete_conversation(conversation)
        assert model.hung_up.wait(10)

    assert not Message.objects.exists()


def test_messages_sent_together_are_answered_in_order_once_each(conversation, model):
    together(*[lambda n=n: chat.send(conversation, f"Q{n}") for n in range(4)])

    together(*[answer_waiting] * 4)

    stored = [(m.role, m.content) for m in conversation.messages.all()]
    assert [role for role, _ in stored] == ["user", "assistant"] * 4
    assert [len(request["messages"]) for request in model.chats] == [2, 4, 6, 8]
    assert model.last_prompt()[1:] == stored[:-1]


def test_double_click_sends_once(conversation):
    first, second = together(*[lambda: chat.send(conversation, "Hello", "key")] * 2)

    assert first == second
    assert conversation.messages.count() == 2


def test_sweep_fails_an_abandoned_reply_and_its_worker_cannot_write_again(conversation):
    chat.send(conversation, "Hello")
    reply = lifecycle.take_next()
    lifecycle.write(reply, content="Half")
    tasks.sweep()
    assert Message.objects.get(pk=reply.pk).status == "streaming"

    Message.objects.update(heartbeat_at=timezone.now() - lifecycle.LEASE)
    tasks.sweep()

    with pytest.raises(lifecycle.LeaseLost):
        lifecycle.write(reply, content="Half and more")
    reply.refresh_from_db()
    assert (reply.status, reply.error_code, reply.content) == ("failed", "interrupted", "Half")


def test_reply_waits_for_a_model_that_is_downloading(conversation, model):
    ModelStatus.objects.create(name="qwen3", state="preparing")
    reply = chat.send(conversation, "Hello")

    with in_background():
        once_saved(reply, status="streaming")
        once_saved(reply, heartbeat_at__gt=reply.heartbeat_at)
        assert not model.chats
        ModelStatus.objects.update(state="ready")

    once_saved(reply, status="done")
