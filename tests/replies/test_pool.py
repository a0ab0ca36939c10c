import pytest
from django.db import connection

from conversations.replies import generation, lifecycle
from conversations.services import chat
from tests.support.services import ON_POSTGRES

pytestmark = [pytest.mark.postgres, pytest.mark.skipif(not ON_POSTGRES, reason="on SQLite")]


def test_a_thread_brings_no_connection_to_the_claiming_lock(
    transactional_db, conversation, model, monkeypatch
):
    """Or those who wait for the lock could leave none for the one who has it."""
    claim_next, held = lifecycle.take_next, []

    def watched():
        held.append(connection.connection)
        return claim_next()

    monkeypatch.setattr(lifecycle, "take_next", watched)
    chat.send(conversation, "Hello")

    generation.answer_waiting()

    assert held == [None, None]
