import httpx
import pytest

from conversations.replies.lifecycle import INTERRUPTED
from conversations.web.outage import UNAVAILABLE
from tests.support.waiting import eventually

pytestmark = pytest.mark.faults


def test_a_database_restart_gives_clear_errors_and_then_recovery(scene):
    reply, go_on = scene.half_written()
    page = httpx.Client(base_url=scene.cluster.url, cookies={"sessionid": "a" * 32})

    with scene.cluster.database_down():
        answer = scene.api.post(reply.messages, json={"message": "Hello"})
        assert (answer.status_code, answer.json()) == (503, {"detail": UNAVAILABLE})
        whole, fragment = page.get("/"), page.get("/", headers={"HX-Request": "true"})
        assert (whole.status_code, fragment.status_code) == (503, 503)
        assert UNAVAILABLE in whole.text
        assert fragment.text == UNAVAILABLE
        assert page.get("/healthz").status_code == 503
    go_on.set()

    assert reply.ended() in {("done", "Half and half.", ""), ("failed", "Half", INTERRUPTED)}
    eventually(scene.cluster.is_healthy)
    assert scene.ask(reply.messages).ended() == ("done", "Noted.", "")
