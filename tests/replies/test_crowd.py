"""Many replies in one process, whose texts are saved together."""

import threading

import pytest
from django.db import connection

from conversations.models import Message
from conversations.replies import generation, lifecycle
from conversations.replies.writer import CROWD
from conversations.services import chat, conversations
from tests.support.scripted import Say
from tests.support.waiting import eventually


def work():
    try:
        generation.answer_waiting()
    finally:
        connection.close()


@pytest.mark.django_db(transaction=True)
def test_each_text_is_saved_to_its_own_reply_until_that_is_stopped(user, model, settings):
    settings.ADVISOR_MODEL_CALLS = count = CROWD + 2
    begin, go_on, end = (threading.Event() for _ in range(3))
    model.fallback = lambda r: Say([begin, r["messages"][-1]["content"], go_on, " more", end, "."])
    stopped, *others = [chat.send(conversations.start(user), f"Hi {n}") for n in range(count)]
    workers = [threading.Thread(target=work) for _ in range(count)]

    def texts():
        return list(Message.objects.filter(role="assistant").order_by("pk").values_list("content"))

    try:
        for worker in workers:
            worker.start()
        eventually(lambda: len(model.chats) == count)
        begin.set()
        eventually(lambda: texts() == [(f"Hi {n}",) for n in range(count)])
        lifecycle.stop(Message.objects.filter(pk=stopped.pk))
        go_on.set()
        eventually(lambda: texts()[1:] == [(f"Hi {n} more",) for n in range(1, count)])
        assert model.hung_up.wait(10)
    finally:
        for event in (begin, go_on, end):
            event.set()
        for worker in workers:
            worker.join()

    assert texts() == [("Hi 0",), *((f"Hi {n} more.",) for n in range(1, count))]
    assert Message.objects.filter(role="assistant", status="done").count() == len(others)
