"""The whole product as real processes: `advisor serve` on a free port and a folder of its own."""

import os
import re
import socket
import subprocess
import sys
import time
from contextlib import suppress

import httpx


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def eventually(condition, seconds=30):
    """The first true value that `condition` returns."""
    end = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < end, f"still not true after {seconds} s"
        time.sleep(0.05)
    return value


class Stack:
    def __init__(self, folder, command=(sys.executable, "-m", "advisor_site"), **environment):
        self.command = list(command)
        self.folder = folder
        self.log_path = folder / "serve.log"
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        inherited = {k: v for k, v in os.environ.items() if k != "DJANGO_SETTINGS_MODULE"}
        self.environment = {**inherited, "ADVISOR_DATA_DIR": str(folder / "data"), **environment}

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        self.stop()

    def start(self):
        with self.log_path.open("a") as log:
            self.process = subprocess.Popen(
                [*self.command, "serve", "--port", str(self.port)],
                env=self.environment,
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        eventually(self.is_healthy, 90)

    def stop(self):
        self.process.terminate()
        self.process.wait(60)

    def is_healthy(self):
        assert self.process.poll() is None, self.log
        with suppress(httpx.TransportError):
            return httpx.get(f"{self.url}/healthz").is_success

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
