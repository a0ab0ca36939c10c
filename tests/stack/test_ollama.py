"""Which Ollama is used, with small programs standing in for ollama and micromamba."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from advisor_site.stack import ollama as module
from advisor_site.stack.ollama import LocalOllama, configured_ollama
from conversations.llm.ollama import Ollama
from tests.support.scripted import ScriptedModel
from tests.support.stack import eventually, free_port, has_ended

SERVER = f"""
import os, sys
sys.path.insert(0, {str(Path(__file__).parents[2])!r})
from tests.support.scripted import ScriptedModel
print(os.getpid(), flush=True)
ScriptedModel(int(os.environ["OLLAMA_HOST"].rpartition(":")[2])).serve_forever()
"""
ABORTED = 'GGML_ASSERT(is_full && "seq_cp() is only supported for full KV buffers") failed'


@pytest.fixture
def program(tmp_path, monkeypatch):
    """Write a program into the only folder on PATH."""
    (tmp_path / "path").mkdir()
    monkeypatch.setenv("PATH", str(tmp_path / "path"))

    def program(name, code):
        path = tmp_path / "path" / name
        path.write_text(f"#!{sys.executable}\n{code}")
        path.chmod(0o700)
        return path

    return program


@pytest.fixture
def port():
    return free_port()


@pytest.fixture
def local(tmp_path, port, program, settings):
    settings.ADVISOR_DATA_DIR = tmp_path  # It leaves the number of its slots there.
    return LocalOllama(f"http://127.0.0.1:{port}", tmp_path)


def running_server(local):
    eventually(Ollama(local.url, 5).answers)
    return psutil.Process(int(local.log_path.read_text()))


def test_a_running_ollama_is_used_and_left_running(local, port, program):
    program("ollama", SERVER)
    with ScriptedModel(port):
        with local:
            eventually(lambda: not local.activity)
        assert Ollama(local.url, 5).answers()
    assert not local.log_path.exists()


def test_the_one_on_path_is_started_restarted_and_stopped(local, program, monkeypatch):
    monkeypatch.setattr(module, "RESTART_SECONDS", 0.01)
    program("ollama", SERVER)
    with local:
        first = running_server(local)
        first.kill()
        eventually(lambda: has_ended(first))
        second = running_server(local)
    assert has_ended(second)


@pytest.mark.skipif(not module.TIED_TO_US, reason="needs Linux's setpriv")
def test_it_does_not_outlive_a_starter_that_is_killed(local, program, tmp_path):
    program("ollama", SERVER)
    (tmp_path / "path" / "setpriv").symlink_to(module.TIED_TO_US[0])
    code = f"""
import pathlib, time
from advisor_site.stack.ollama import LocalOllama
with LocalOllama({local.url!r}, pathlib.Path({str(tmp_path)!r})):
    time.sleep(60)
"""
    environment = os.environ | {"TEST_STACK": ""}  # Or its settings would start a PostgreSQL.
    with subprocess.Popen([sys.executable, "-c", code], env=environment) as starter:
        server = running_server(local)
        starter.kill()
    eventually(lambda: has_ended(server))


def test_it_is_installed_from_conda_forge_alone(local, program, tmp_path):
    package = shutil.move(program("ollama", SERVER), tmp_path / "package")
    program(
        "mamba",
        "import os, shutil, sys\n"
        "assert sys.argv[-4:] == ['--override-channels', '--channel', 'conda-forge', 'ollama']\n"
        "folder = sys.argv[sys.argv.index('--prefix') + 1] + '/bin'\n"
        f"os.makedirs(folder); shutil.copy({str(package)!r}, folder + '/ollama')",
    )
    with local:
        assert str(local.prefix / "bin" / "ollama") in running_server(local).cmdline()


def test_a_failed_installation_is_explained(local, program):
    program("conda", "raise SystemExit('no network')")
    with local:
        eventually(lambda: not local.activity)
    assert "Installing Ollama failed" in local.advice
    assert "no network" in local.log_path.read_text()


def test_without_an_installer_it_says_how_and_starts_the_one_that_appears(local, program):
    with local:
        eventually(lambda: not local.activity)
        assert "ollama.com/download" in local.advice
        program("new", SERVER).rename(local.prefix.parent / "path" / "ollama")
        assert running_server(local).is_running()


def test_nothing_is_started_when_ollama_host_is_set(settings):
    settings.OLLAMA_IS_MANAGED = False
    assert not isinstance(configured_ollama(), LocalOllama)


def test_it_is_started_with_a_slot_for_each_model_call(local, program, settings, monkeypatch):
    monkeypatch.delenv("OLLAMA_NUM_PARALLEL", raising=False)
    settings.ADVISOR_MODEL_CALLS = 3
    program("ollama", SERVER)
    with local:
        assert running_server(local).environ()["OLLAMA_NUM_PARALLEL"] == "3"


def test_it_is_restarted_without_forking_if_a_model_aborts_on_that(local, program, settings):
    settings.ADVISOR_MODEL_CALLS = 3
    program("ollama", SERVER)
    with local:
        first = running_server(local)
        assert (
            first.environ()["OLLAMA_MULTIUSER_CACHE"] == first.environ()["OLLAMA_NEW_ENGINE"] == "1"
        )
        with local.log_path.open("a") as log:
            print(ABORTED, file=log)
        eventually(lambda: has_ended(first))

        assert running_server(local).environ()["OLLAMA_MULTIUSER_CACHE"] == "0"


@pytest.mark.parametrize(("slots", "calls"), [("", "1"), ("4", "4")])
def test_by_default_no_more_calls_are_made_than_it_has_slots(slots, calls):
    code = "from advisor_site import settings; print(settings.ADVISOR_MODEL_CALLS)"
    environment = os.environ | {"ADVISOR_MODEL_CALLS": "", "OLLAMA_NUM_PARALLEL": slots}
    printed = subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)
    assert printed.strip() == calls
