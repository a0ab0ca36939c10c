"""What we depend on goes away and returns. Nothing of ours is restarted."""

from threading import Event

import pytest

from conversations.replies.lifecycle import INTERRUPTED
from tests.faults.conftest import LEASE_SECONDS
from tests.support.scripted import Say
from tests.support.waiting import eventually

pytestmark = pytest.mark.faults

NOTED = ("done", "Noted.", "")


def test_a_message_sent_while_the_broker_is_down_is_answered_when_it_returns_empty(scene):
    with scene.cluster.broker_down():
        reply = scene.ask()
        eventually(lambda: "so sweep is skipped" in scene.cluster.log)
        assert reply.read()["status"] == "queued"
    assert reply.ended() == NOTED


def test_a_model_server_that_restarts_fails_the_reply_clearly(scene):
    reply, _ = scene.half_written()
    with scene.model.down():
        status, text, error = reply.ended()
    assert (status, text) == ("failed", "Half")
    assert "Retry" in error
    assert error != INTERRUPTED
    assert reply.retry().ended() == NOTED


def test_a_hung_model_times_out_and_a_slow_one_is_not_taken_for_dead(scene):
    scene.model.will(Say([Event()]))
    hung = scene.ask()
    eventually(lambda: scene.model.chats)
    # In all it takes longer than the timeout, and each silence is longer than a claim.
    silence = LEASE_SECONDS + 1.5
    scene.model.will(Say([silence, "Slow", silence, " but sure."]))
    slow = scene.ask()

    status, _, error = hung.ended()
    assert status == "failed"
    assert "silent for 6 seconds" in error
    assert slow.ended() == ("done", "Slow but sure.", "")


def test_a_reply_keeps_its_claim_while_a_cold_server_is_asked_about_the_model(scene):
    scene.model.cold_seconds = LEASE_SECONDS + 3.5  # Long enough for a sweep to see it lapse.
    assert scene.ask().ended() == NOTED
