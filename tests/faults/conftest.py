from dataclasses import dataclass
from threading import Event

import httpx
import pytest

from tests.support.fragile import FragileCluster, FragileModel
from tests.support.scripted import Say
from tests.support.services import ON_POSTGRES
from tests.support.stack import start_conversation
from tests.support.waiting import eventually

# SQLite has no server to restart.
collect_ignore = [] if ON_POSTGRES else ["test_postgres.py"]

LEASE_SECONDS = 2
TIMEOUT_SECONDS = 6


@dataclass
class Reply:
    api: httpx.Client
    messages: str
    id: int

    def read(self):
        return self.api.get(f"{self.messages}/{self.id}").json()

    def ended(self):
        """Its status, text and error."""
        eventually(lambda: self.read().get("status") in {"done", "failed"}, 60)
        reply = self.read()
        return reply["status"], reply["content"], reply["error"]

    def retry(self):
        accepted = self.api.post(f"{self.messages}/{self.id}/retry").raise_for_status()
        return Reply(self.api, self.messages, accepted.json()["messageId"])


class Scene:
    """One user, one web server, one worker and the schedule."""

    def __init__(self, cluster, model):
        self.cluster = cluster
        self.model = model
        self.api = cluster.api("owner")
        (self.worker,) = cluster.workers

    def ask(self, messages=None):
        messages = messages or start_conversation(self.api)
        headers = {"Prefer": "respond-async"}
        accepted = self.api.post(messages, json={"message": "Hello"}, headers=headers)
        assert accepted.status_code == 202, accepted.text
        return Reply(self.api, messages, accepted.json()["messageId"])

    def half_written(self):
        """A reply that shows "Half", and the event that lets it go on."""
        go_on = Event()
        self.model.will(Say(["Half", go_on, " and half."]))
        reply = self.ask()
        eventually(lambda: reply.read()["content"] == "Half")
        return reply, go_on


@pytest.fixture(scope="package")
def running(tmp_path_factory):
    with FragileModel() as model:
        cluster = FragileCluster(
            tmp_path_factory.mktemp("faults"),
            ON_POSTGRES,
            OLLAMA_HOST=model.url,
            ADVISOR_LEASE=f"{LEASE_SECONDS}s",
            ADVISOR_TIMEOUT=f"{TIMEOUT_SECONDS}s",
            ADVISOR_GRACE="2s",
            ADVISOR_RATE_LIMIT="0",
        )
        with cluster:
            yield Scene(cluster, model)


@pytest.fixture
def scene(running):
    """Starting is slow, so tests share the processes, and those that one ended are replaced."""
    running.model.reset()
    for part in running.cluster.parts:
        if part.process.poll() is not None:
            part.start()
    eventually(running.cluster.is_healthy, 90)
    return running
