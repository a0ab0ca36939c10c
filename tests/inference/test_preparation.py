import json
from datetime import timedelta
from threading import Event
from types import SimpleNamespace

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from conversations.inference import preparation
from conversations.inference.preparation import CHAT_STARTER, Preparer
from conversations.llm import stand_ins
from conversations.llm.downloads import DownloadFailed
from conversations.llm.ollama import local_name
from conversations.models import Assistant, ModelStatus
from tests.support.scripted import Handler
from tests.support.stack import eventually, refusing_url

pytestmark = pytest.mark.usefixtures("transactional_db")


class WithRegistry(Handler):
    """Pulls the models in `server.offered`, stopping at 40% until `server.go_on` is set."""

    def do_POST(self):
        self.server.paths.append(self.path)
        if self.path != "/api/pull" or not self.server.offered:
            return super().do_POST()
        name = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["model"]
        self.started = False
        self.emit({"status": "pulling", "digest": "a", "total": 1000, "completed": 400})
        self.wait(self.server.go_on)
        self.server.missing.remove(name)
        return self.emit({"status": "success"})


@pytest.fixture
def preparer(model, settings):
    settings.OLLAMA_IS_MANAGED = False
    model.RequestHandlerClass = WithRegistry
    model.paths, model.offered, model.go_on = [], False, Event()
    preparer = Preparer(SimpleNamespace(activity="", advice="Start it."))
    yield preparer
    preparer.server.activity = ""
    model.go_on.set()
    preparer.wait()


def after_a_round(preparer, name="qwen3"):
    preparer.look()
    preparer.wait()
    return ModelStatus.objects.get(name=name)


def test_a_ready_model_is_checked_once_at_each_start(preparer, model):
    ModelStatus.objects.create(name="qwen3", context_tokens=1)
    assert after_a_round(preparer).context_tokens == 8192
    model.paths.clear()
    assert after_a_round(preparer).state == "ready"
    assert model.paths == []


def test_a_download_shows_progress_keeps_its_lease_and_holds_up_no_other(preparer, model, caplog):
    model.missing, model.offered = {"qwen3", local_name(CHAT_STARTER)}, True
    preparer.look()
    eventually(lambda: "Downloading qwen3: 40%" in caplog.text)
    assert ModelStatus.of("qwen3").percent == 40

    ModelStatus.objects.update(updated_at=timezone.now() - timedelta(hours=1))
    Assistant.objects.update(model="other")
    preparer.look()
    assert ModelStatus.of("qwen3").is_preparing
    eventually(ModelStatus.objects.filter(name="other", state="ready").exists)

    model.go_on.set()
    preparer.wait()
    status = ModelStatus.objects.get(name="qwen3")
    assert (status.state, status.percent, status.detail) == ("ready", None, "")


def test_replies_wait_while_ollama_is_installed(preparer):
    preparer.server.activity = "Installing Ollama"
    preparer.look()
    eventually(lambda: ModelStatus.of("qwen3").is_preparing)
    assert ModelStatus.of("qwen3").detail == "Installing Ollama"


def test_a_server_that_appears_is_connected_to(preparer, model, settings):
    settings.OLLAMA_URL = refusing_url()
    status = after_a_round(preparer)
    assert (status.state, status.detail) == ("unavailable", "Start it.")
    settings.OLLAMA_URL = model.url
    assert after_a_round(preparer).state == "ready"


def test_the_starter_stands_in_until_the_real_model_appears(preparer, model, ask, conversation):
    model.missing = {"qwen3"}
    assert after_a_round(preparer).starter == CHAT_STARTER
    ask(conversation, "Hello")
    assert model.chats[-1]["model"] == "huggingfacetb/smollm2-135m-instruct"

    model.missing = set()
    assert after_a_round(preparer).starter == ""
    ask(conversation, "Hello again")
    assert model.chats[-1]["model"] == "qwen3"


def test_the_starter_answers_during_a_later_download(preparer, model, monkeypatch):
    monkeypatch.setattr(preparation, "FIRST_RETRY_SECONDS", 0)
    model.missing = {"qwen3"}
    after_a_round(preparer)
    model.offered = True
    preparer.look()
    eventually(lambda: ModelStatus.of("qwen3").percent == 40)
    assert ModelStatus.of("qwen3").serving == CHAT_STARTER
    assert not ModelStatus.of("qwen3").is_preparing


def test_a_chosen_model_has_no_starter_and_is_not_pulled_again_at_once(preparer, model, settings):
    settings.ADVISOR_MODEL_IS_CHOSEN = True
    model.missing = {"qwen3"}
    after_a_round(preparer)
    status = after_a_round(preparer)
    assert (status.state, status.starter) == ("unavailable", "")
    assert "file does not exist" in status.detail
    assert model.paths.count("/api/pull") == 1


def test_a_model_that_a_reply_finds_missing_is_fetched_again(preparer, model, ask, conversation):
    after_a_round(preparer)
    model.missing, model.offered = {"qwen3"}, True
    model.go_on.set()
    assert ask(conversation, "Hello").error_code == "missing"
    after_a_round(preparer)
    assert ask(conversation, "Hello").status == "done"


def test_a_model_that_nobody_wants_is_forgotten(preparer):
    ModelStatus.objects.create(name="mistyped", state="unavailable")
    after_a_round(preparer)
    assert not ModelStatus.objects.filter(name="mistyped").exists()


def test_the_command_fails_when_a_model_is_not_ready(preparer, model):
    call_command("prepare_models")
    Assistant.objects.update(model="mistyped")
    model.missing = {"mistyped"}
    with pytest.raises(CommandError, match="Not ready: mistyped"):
        call_command("prepare_models")


@pytest.fixture
def machine(model, settings, monkeypatch):
    """One with room and no model, which can import the stand-ins that it is `offered`."""
    settings.ADVISOR_STAND_IN = ""
    offered = {stand_ins.SMALL, stand_ins.TINY}
    model.missing = {"qwen3", *map(local_name, offered)}
    machine = SimpleNamespace(disk=50e9, memory=8e9, offered=offered, serving_meanwhile=[])

    def download(ollama, name, report):
        if name not in machine.offered:
            raise DownloadFailed(name, "no route")
        report(f"Downloading {name}", 40)
        machine.serving_meanwhile.append(ModelStatus.of("qwen3").starter)
        model.missing.remove(local_name(name))

    monkeypatch.setattr(preparation, "download", download)
    monkeypatch.setattr(stand_ins, "free_disk", lambda folder: machine.disk)
    monkeypatch.setattr(stand_ins, "memory", lambda: machine.memory)
    return machine


@pytest.mark.parametrize(
    ("lack", "starter", "says"),
    [
        ({}, stand_ins.SMALL, "qwen3 could not be downloaded"),
        ({"disk": 9e9}, stand_ins.TINY, "14 GB of free disk, and there is 9.0"),
        ({"memory": 2e9}, stand_ins.TINY, "3.5 GB of memory, and there is 2.0"),
        ({"offered": {stand_ins.TINY}}, stand_ins.TINY, "1.7B-Instruct could not be downloaded"),
    ],
)
def test_the_best_stand_in_that_can_be_had_is_used(preparer, machine, lack, starter, says):
    vars(machine).update(lack)
    status = after_a_round(preparer)
    assert (status.state, status.starter) == ("ready", starter)
    assert says in status.detail


def test_the_tiny_stand_in_answers_until_the_better_one_is_there(preparer, machine, model):
    model.missing.remove(local_name(stand_ins.TINY))
    assert after_a_round(preparer).starter == stand_ins.SMALL
    assert after_a_round(preparer).starter == stand_ins.SMALL
    assert machine.serving_meanwhile == [stand_ins.TINY]


@pytest.mark.parametrize("chosen", [stand_ins.SMALL, stand_ins.TINY])
def test_a_chosen_stand_in_is_used_whatever_the_room(preparer, machine, settings, chosen):
    settings.ADVISOR_STAND_IN, machine.disk = chosen, 1e9
    assert after_a_round(preparer).starter == chosen


def test_room_is_measured_for_a_folder_that_is_not_there_yet(tmp_path):
    assert stand_ins.free_disk(tmp_path / "not" / "yet") > 0
