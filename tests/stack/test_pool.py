from threading import Event

import pytest

from tests.support.scripted import Say, ScriptedModel
from tests.support.services import ON_POSTGRES
from tests.support.stack import Stack, start_conversation
from tests.support.waiting import eventually

pytestmark = [pytest.mark.postgres, pytest.mark.skipif(not ON_POSTGRES, reason="on SQLite")]

REPLIES = 16


def test_more_replies_than_connections_end_together_and_the_next_is_claimed(tmp_path):
    settings = {"ADVISOR_DATABASE_POOL": "3", "ADVISOR_MODEL_CALLS": str(REPLIES)}
    go_on, question = Event(), {"message": "Hello"}
    with ScriptedModel() as model, Stack(tmp_path, OLLAMA_HOST=model.url, **settings) as stack:
        model.fallback = lambda request: Say([go_on, "Done."])
        api = stack.api("owner")
        paths = [start_conversation(api) for _ in range(REPLIES)]
        for path in paths * 2:
            api.post(path, json=question, headers={"Prefer": "respond-async"}).raise_for_status()
        eventually(lambda: len(model.chats) == REPLIES, 60)

        go_on.set()

        def statuses():
            return {each["status"] for path in paths for each in api.get(path).json()["messages"]}

        eventually(lambda: statuses() == {"done"}, 60)
        assert "ERROR" not in stack.log
