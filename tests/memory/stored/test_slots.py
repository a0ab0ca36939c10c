"""Several users and one model server, which keeps a prompt in each of its slots."""

from collections import deque

import pytest

from conversations import tasks
from conversations.models import Fact
from conversations.services import chat, conversations
from tests.support.chores import fill, reports, text_of


@pytest.fixture
def talk(ask, django_user_model):
    def talk(name):
        conversation = conversations.start(django_user_model.objects.create(username=name))
        fill(conversation, 4)
        conversation.messages.filter(turn=1).update(content=f"This is {name}.")
        ask(conversation, "Thanks")
        return conversation

    return talk


@pytest.fixture
def slots(model, settings):
    """What the server holds: each request takes the slot that was used longest ago."""
    settings.OLLAMA_SLOTS = 3
    held = deque(maxlen=settings.OLLAMA_SLOTS)
    model.structured = reports(("work", "nurse", "I am a nurse"))
    for kind in ["fallback", "warming", "structured"]:
        answer = getattr(model, kind)
        setattr(model, kind, lambda r, answer=answer: held.append(text_of(r)) or answer(r))
    return held


def holds(slots, name):
    return any(f"This is {name}." in text and "Turn 4 here" in text for text in slots)


def test_a_look_does_not_displace_someone_who_is_talking(talk, conversation, model):
    talk("Ada")
    fill(conversation, 2)
    conversation.messages.update(content="Only looking.")
    type(conversation).objects.filter(pk=conversation.pk).update(last_active_at="2020-01-01T00:00Z")

    tasks.warm(conversation.pk)

    assert "Only looking" not in str(model.warmings)


def test_of_two_who_type_the_one_who_has_the_slot_keeps_it(talk):
    ada, bo = talk("Ada"), talk("Bo")

    assert chat.warm(bo, typing=True, draft="So")
    assert not chat.warm(ada, typing=True, draft="So")


def test_reading_one_prompt_in_steps_leaves_the_others_in_their_slots(slots, talk, model):
    ada, _ = talk("Ada"), talk("Bo")
    tasks.chores()
    ada.messages.filter(turn=2).update(content="A change makes the rest new. " * 30)
    record, gaps = model.warming, []
    model.warming = lambda r: (record(r), gaps.append(not holds(slots, "Bo")))[0]

    tasks.warm(ada.pk)

    assert len(gaps) > 3
    assert not any(gaps)
    assert holds(slots, "Ada")


def test_with_a_spare_slot_a_chore_neither_waits_nor_displaces(slots, talk):
    ada, _ = talk("Ada"), talk("Bo")
    chat.send(ada, "I am a nurse")

    tasks.answer()
    tasks.chores()

    assert Fact.objects.get().value == "nurse"
    assert holds(slots, "Ada")
    assert holds(slots, "Bo")
