"""The whole product as real processes: `advisor serve` on a free port and a folder of its own."""

import atexit
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

import httpx
import psutil

from conversations.llm.stand_ins import TINY
from conversations.llm.transport import tls_context
from tests.support.services import stack_environment
from tests.support.waiting import eventually, free_port


@cache
def _held_socket():
    held = socket.socket()
    held.bind(("127.0.0.1", 0))
    return held


def refusing_url():
    """A port that is ours for the whole run and never listens."""
    return f"http://127.0.0.1:{_held_socket().getsockname()[1]}"


def without_registry():
    """Environment in which Ollama cannot reach its registry, so a pull fails on any machine."""
    proxies = {"HTTPS_PROXY": refusing_url(), "NO_PROXY": "huggingface.co"}
    return proxies | {name.lower(): value for name, value in proxies.items()}


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@cache
def _migrated_folder():
    folder = Path(tempfile.mkdtemp(prefix="advisor-migrated-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    Stack(folder, DATABASE_URL="", REDIS_URL="").run("migrate", "--skip-checks", check=True)
    (folder / "data/secret_key").unlink()
    return folder / "data"


def answers_health_check(url):
    with suppress(httpx.TransportError):
        # Loading certificates anew for each try would slow the start that it waits for.
        return httpx.get(f"{url}/healthz", trust_env=False, verify=tls_context()).is_success


class Stack:
    def __init__(self, folder, command=(sys.executable, "-m", "advisor_site"), **environment):
        self.command = list(command)
        self.is_first_run = command[0] != sys.executable  # As an installed copy's is.
        self.folder = folder
        self.log_path = folder / "serve.log"
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        inherited = {k: v for k, v in os.environ.items() if k != "DJANGO_SETTINGS_MODULE"}
        self.environment = {
            **inherited,
            **without_registry(),
            **({} if "DATABASE_URL" in environment else stack_environment()),
            "ADVISOR_DATA_DIR": str(folder / "data"),
            "OLLAMA_HOST": refusing_url(),  # Unless a test says otherwise, no real Ollama is used.
            "ADVISOR_STAND_IN": TINY,
            **environment,
        }

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        self.stop()

    def spawn(self, *arguments):
        with self.log_path.open("a") as log:
            return subprocess.Popen(
                [*self.command, *arguments],
                env=self.environment,
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def skip_migrating(self):
        """Begin from a database that is empty but for what migrations make."""
        data = self.folder / "data"
        if not (self.is_first_run or self.environment["DATABASE_URL"] or data.exists()):
            shutil.copytree(_migrated_folder(), data)

    def start(self, *arguments):
        self.skip_migrating()
        self.process = self.spawn("serve", "--port", str(self.port), *arguments)
        try:
            eventually(self.is_healthy, 90)
        except BaseException:
            self.stop()
            raise

    def stop(self):
        self.process.terminate()
        self.process.wait(60)

    def is_healthy(self):
        assert self.process.poll() is None, self.log
        return answers_health_check(self.url)

    @property
    def children(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    @property
    def log(self):
        return self.log_path.read_text()

    @property
    def admin_link(self):
        return re.findall(r"http://\S+/join/\S+", self.log)[-1]

    def run(self, *arguments, **options):
        """Run an `advisor` command against this stack's data."""
        return subprocess.run(
            [*self.command, *arguments],
            env=self.environment,
            cwd=self.folder,
            capture_output=True,
            text=True,
            **options,
        )

    def api(self, username):
        """An API client for a user, who is created if need be."""
        token = self.run("create_token", username, "--create-user", check=True).stdout.split()[-1]
        headers = {"Authorization": f"Bearer {token}"}
        return httpx.Client(base_url=f"{self.url}/api/advisor", headers=headers, timeout=300)


def start_conversation(api, **body):
    """The path of a new conversation's messages."""
    return f"/sessions/{api.post('/sessions', json=body).json()['sessionId']}/messages"


def send(api, messages, text):
    response = api.post(messages, json={"message": text})
    assert response.status_code == 200, response.text
    return response.json()
