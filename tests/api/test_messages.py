import re
from datetime import timedelta

import pytest

from conversations.api import messages, shapes
from conversations.models import Message
from conversations.replies.generation import answer_waiting
from tests.support.scripted import Refuse, Say
from tests.support.stack import eventually
from tests.support.worker import in_background


@pytest.fixture
def path(conversation):
    return f"/sessions/{conversation.pk}/messages"


@pytest.fixture
def send_and_wait(transactional_db, api, path, model):
    def send(**headers):
        with in_background(lambda: api.call("POST", path, {"message": "Hi"}, **headers)) as call:
            eventually(Message.objects.exists)
            answer_waiting()
        return call.result()

    return send


def test_send_waits_for_the_reply(send_and_wait, model):
    model.will(Say(["Save", 0.2, " 10%"]))

    answer = send_and_wait().json()

    assert answer["reply"] == "Save 10%"
    assert answer["messageId"] == Message.objects.get(role="assistant").pk


@pytest.mark.parametrize(("script", "status"), [(Refuse(400, "no"), 502), (Say([30]), 504)])
def test_failed_or_slow_model(send_and_wait, model, settings, script, status):
    settings.ADVISOR_TIMEOUT = timedelta(seconds=1)
    model.will(script)

    response = send_and_wait()

    assert response.status_code == status
    assert response.json() == {"detail": Message.objects.get(role="assistant").error}


def test_wait_is_bounded_when_no_worker_runs(transactional_db, api, path, settings, monkeypatch):
    settings.ADVISOR_TIMEOUT = timedelta(seconds=0.1)
    monkeypatch.setattr(messages, "EXTRA_WAIT_SECONDS", 0)

    assert api.call("POST", path, {"message": "Hi"}).status_code == 504
    assert Message.objects.get(role="assistant").status == "queued"


def test_repeated_key_gives_the_first_reply(send_and_wait, model):
    first = send_and_wait(**{"Idempotency-Key": "k"})
    second = send_and_wait(**{"Idempotency-Key": "k"})

    assert first.json() == second.json()
    assert (len(model.chats), Message.objects.count()) == (1, 2)


def test_async_send_answers_at_once(api, path):
    response = api.call("POST", path, {"message": "Hi"}, Prefer="respond-async")

    assert response.status_code == 202
    question, reply = api.call("GET", path).json()["messages"]
    assert (question["role"], question["content"], question["status"]) == ("user", "Hi", "done")
    assert (reply["id"], reply["status"]) == (response.json()["messageId"], "queued")
    assert reply["createdAt"].endswith("Z")


@pytest.mark.parametrize("body", [None, {}, {"message": 5}, {"message": " "}, ["Hi"]])
def test_bad_message_is_refused(api, path, body):
    response = api.call("POST", path, body)

    assert response.status_code == 422
    assert re.search("message|body", response.json()["detail"])


def test_newest_page_comes_first_in_reading_order(api, path, conversation, ask, monkeypatch):
    monkeypatch.setattr(shapes, "PAGE_SIZE", 3)
    ask(conversation, "Q1", "A1")
    ask(conversation, "Q2", "A2")

    newest = api.call("GET", path).json()
    earlier = api.call("GET", f"{path}?cursor={newest['next']}").json()

    assert [message["content"] for message in newest["messages"]] == ["A1", "Q2", "A2"]
    assert [message["content"] for message in earlier["messages"]] == ["Q1"]
    assert earlier["next"] is None


def test_a_reply_that_code_wrote_has_an_empty_receipt(api, path, conversation, ask, model):
    model.parameters = 1_700_000_000
    reply = ask(conversation, "Payment on a 300k mortgage over 30 years?")

    receipt = api.call("GET", f"{path}/{reply.pk}/receipt").json()

    assert (model.chats, receipt["messages"], receipt["tokens"]) == ([], [], 0)


def test_preview_and_receipt_agree_with_what_is_sent(api, path, conversation, ask, model):
    ask(conversation, "I earn 95,000")

    preview = api.call("POST", f"/sessions/{conversation.pk}/preview", {"message": "So?"}).json()
    assert Message.objects.count() == 2
    reply = ask(conversation, "So?")

    receipt = api.call("GET", f"{path}/{reply.pk}/receipt").json()
    assert preview["messages"] == receipt["messages"] == model.chats[-1]["messages"]
    assert preview["tokens"] == receipt["tokens"]
