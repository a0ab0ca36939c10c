import json
import threading
from contextlib import contextmanager
from datetime import timedelta

import httpx
import pytest

from conversations.api import messages
from conversations.erasure import purging
from conversations.models import Message
from conversations.services import waiting
from tests.api.conftest import api_for
from tests.features.completions.conftest import token, url, web_server  # noqa: F401
from tests.support.scripted import Say
from tests.support.worker import once_saved

STREAM = {"Accept": "text/event-stream"}


def events_in(lines):
    for line in lines:
        if line.startswith("event: "):
            yield line.removeprefix("event: "), json.loads(next(lines).removeprefix("data: "))


@pytest.fixture
def stream(token, conversation):  # noqa: F811
    @contextmanager
    def stream(address, read=events_in):
        headers = STREAM | {"Authorization": f"Bearer {token}", "Idempotency-Key": "k"}
        path = f"{address}/api/advisor/sessions/{conversation.pk}/messages"
        body = {"message": "Hi"}
        with httpx.stream("POST", path, json=body, headers=headers, timeout=60) as response:
            assert response.headers["Content-Type"].startswith("text/event-stream")
            yield read(response.iter_lines())

    return stream


def test_a_dropped_client_takes_the_reply_up_again(url, stream, model):  # noqa: F811
    go_on = threading.Event()
    model.will(Say(["Save", go_on, " 10%\n\nevent: done"]))

    with stream(url) as events:
        (name, accepted), delta = next(events), next(events)
    assert (name, delta) == ("accepted", ("delta", {"text": "Save"}))
    with stream(url) as events:
        assert [next(events), next(events)] == [(name, accepted), delta]
        go_on.set()
        rest = list(events)

    done = accepted | {"reply": "Save 10%\n\nevent: done", "status": "done", "cutShort": False}
    assert rest == [("delta", {"text": " 10%\n\nevent: done"}), ("done", done)]
    assert len(model.chats) == 1


def test_text_that_was_reasoning_is_replaced_and_a_failure_told(url, stream, model):  # noqa: F811
    go_on = threading.Event()
    model.will(Say(["Hm", go_on, "</think>Save", threading.Event()]))

    with stream(url) as events:
        reply = Message.objects.get(pk=next(events)[1]["messageId"])
        assert next(events) == ("delta", {"text": "Hm"})
        go_on.set()
        assert next(events) == ("replace", {"text": "Save"})
        once_saved(reply, content="Save")
        purging.delete_conversation(reply.conversation)
        ((name, error),) = events

    assert (name, error["status"]) == ("error", 404)


def test_a_models_failure_is_told(url, stream, model):  # noqa: F811
    model.will(Say(["Half"], None))

    with stream(url) as events:
        *_, last = events

    assert last == ("error", {"detail": Message.objects.get(status="failed").error, "status": 502})


def test_a_stream_is_kept_alive_but_not_for_ever(transactional_db, stream, settings, monkeypatch):
    settings.ADVISOR_TIMEOUT = timedelta(seconds=0.3)
    monkeypatch.setattr(messages, "EXTRA_WAIT_SECONDS", 0)
    monkeypatch.setattr(waiting, "KEEP_ALIVE_SECONDS", 0.05)

    with web_server() as address, stream(address, list) as lines:
        assert ": waiting" in lines
        assert list(events_in(iter(lines)))[-1][1]["status"] == 504
    assert Message.objects.get(role="assistant").status == "queued"


def test_a_refusal_comes_before_the_stream(api, outsider, conversation):
    path = f"/sessions/{conversation.pk}/messages"

    assert api_for(outsider).call("POST", path, {"message": "Hi"}, **STREAM).status_code == 404
    assert api.call("POST", path, {"message": " "}, **STREAM).status_code == 422
    assert not Message.objects.exists()
