"""Our own processes are killed, paused and asked to stop."""

import signal

import pytest

from conversations.replies.lifecycle import INTERRUPTED
from tests.support.cluster import Part
from tests.support.waiting import eventually

pytestmark = pytest.mark.faults

HALF = ("failed", "Half", INTERRUPTED)
WHOLE = ("done", "Half and half.", "")
NOTED = ("done", "Noted.", "")


@pytest.mark.parametrize("victims", ["workers", "parts"])
def test_sigkill_keeps_the_text_and_waiting_messages_are_answered(scene, victims):
    reply, _ = scene.half_written()
    waiting = scene.ask(reply.messages)
    for part in getattr(scene.cluster, victims):
        part.kill()
    for part in getattr(scene.cluster, victims):
        part.start()
    eventually(scene.cluster.is_healthy, 90)

    assert reply.ended() == HALF
    assert waiting.ended() == NOTED
    assert reply.retry().ended() == NOTED


def test_a_worker_paused_past_its_claim_writes_nothing_more(scene):
    reply, go_on = scene.half_written()
    other = Part(scene.cluster, "worker")
    try:
        with scene.cluster.paused(scene.worker):
            other.start()
            assert reply.ended() == HALF
            go_on.set()
        other.stop()
    finally:
        other.kill()

    # The paused worker is the only one left, and is at work again.
    assert scene.ask().ended() == NOTED
    assert reply.ended() == HALF


def test_sigterm_lets_a_reply_finish_or_keeps_it_and_claims_no_more(scene):
    quick, go_on = scene.half_written()
    slow, _ = scene.half_written()
    waiting = scene.ask(quick.messages)
    notices = scene.cluster.log.count("seconds to finish")

    scene.worker.signal(signal.SIGTERM)
    eventually(lambda: scene.cluster.log.count("seconds to finish") > notices)
    go_on.set()

    assert scene.worker.process.wait(30) == 0
    # No worker is left to sweep, so it is the one that stopped that marked the slow reply.
    assert (quick.ended(), slow.ended()) == (WHOLE, HALF)
    assert waiting.read()["status"] == "queued"
    scene.worker.start()
    assert waiting.ended() == NOTED
