"""The compose file, as far as it can be tried without a container engine."""

from pathlib import Path

import pytest
import yaml

from tests.support.cluster import Cluster, Part
from tests.support.stack import send, start_conversation

COMPOSE = Path(__file__).parents[2] / "deploy" / "compose.yaml"
SERVICES = yaml.safe_load(COMPOSE.read_text())["services"]


def arguments(service):
    program, *rest = SERVICES[service]["command"]
    assert program == "advisor"
    return rest


class Composed(Cluster):
    def __init__(self, folder, **environment):
        super().__init__(folder, **environment)
        # Where a container would publish a port, the later options take a free one on loopback.
        self.webs = [Part(self, *arguments("web"), "--host=127.0.0.1", f"--port={self.port}")]
        self.workers = [Part(self, *arguments("worker"))]
        self.schedule = Part(self, *arguments("schedule"))

    def migrate(self):
        self.run(*arguments("migrate"), check=True)


def test_only_web_is_published_and_secrets_have_no_default():
    assert [name for name, service in SERVICES.items() if "ports" in service] == ["web"]
    environment = SERVICES["web"]["environment"] | SERVICES["postgres"]["environment"]
    for name in ["ADVISOR_SECRET_KEY", "PGPASSWORD", "POSTGRES_PASSWORD"]:
        assert environment[name].startswith("${")
        assert ":?" in environment[name]


def test_the_image_can_back_up_the_database_and_knows_time_zones():
    version = SERVICES["postgres"]["image"].rpartition(":pg")[2]
    words = COMPOSE.with_name("Dockerfile").read_text().split()
    assert {f"postgresql-client-{version}", "tzdata"} <= set(words)


@pytest.mark.faults
def test_its_commands_answer_a_message_and_stop_cleanly(tmp_path, model):
    with Composed(tmp_path, OLLAMA_HOST=model.url, ADVISOR_SECRET_KEY="shared") as cluster:
        with cluster.api("owner") as api:
            assert send(api, start_conversation(api), "Hello")["reply"] == "Noted."
        assert [part.stop() for part in cluster.parts] == [0, 0, 0]
    assert "Traceback" not in cluster.log
    assert not (tmp_path / "data" / "secret_key").exists()
