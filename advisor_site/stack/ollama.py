"""Finding, starting or installing Ollama, on a thread so that no page waits for it."""

import logging
import os
import shutil
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from threading import Event, Lock, Thread
from typing import Self

from django.conf import settings

from advisor_site.stack.slots import CANNOT_FORK, FORKING, to_give
from conversations.inference import slots
from conversations.inference.clients import needs_ollama
from conversations.llm.ollama import Ollama

logger = logging.getLogger(__name__)

INSTALLERS = ["micromamba", "mamba", "conda"]
LOOK_AGAIN_SECONDS = 2
RESTART_SECONDS = 10
WATCH_SECONDS = 0.5
GRACE_SECONDS = 3
# Where Linux's setpriv is at hand, Ollama ends with us even if we are killed.
TIED_TO_US = [setpriv, "--pdeathsig=TERM"] if (setpriv := shutil.which("setpriv")) else []
HOW_TO_INSTALL = "Install it from https://ollama.com/download; Advisor connects when it appears."


class Stopping(Exception):
    pass


class RemoteOllama:
    """The server that OLLAMA_HOST names, which somebody else runs; or none, if none is needed."""

    activity = ""
    advice = "The Ollama that OLLAMA_HOST names does not answer. Start it, or correct that setting."

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        pass


class LocalOllama:
    def __init__(self, url: str, data_dir: Path) -> None:
        self.url = url
        self.prefix = data_dir / "ollama"
        self.models_dir = data_dir / "models"
        self.log_path = data_dir / "ollama.log"
        self.activity = "Looking for Ollama"
        self.advice = "Ollama does not answer. Start it with `ollama serve`, or restart Advisor."
        self._child: subprocess.Popen[bytes] | None = None
        self._may_fork = True
        self._stopping = Event()
        self._spawning = Lock()

    def __enter__(self) -> Self:
        Thread(target=self._provide, daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        with self._spawning:
            self._stopping.set()
        if self._child and self._child.poll() is None:
            self._child.terminate()
            with suppress(subprocess.TimeoutExpired):
                self._child.wait(GRACE_SECONDS)
            # Its group also holds the processes that run the models.
            with suppress(ProcessLookupError):
                os.killpg(self._child.pid, signal.SIGKILL)
            self._child.wait()

    def _provide(self) -> None:
        client = Ollama(self.url, silence=LOOK_AGAIN_SECONDS)
        try:
            slots.withdraw()
            if not client.answers() and not self._program():
                self._install()
            while not client.answers():
                if program := self._program():
                    self._run(program, client)
                self.activity = ""
                self._pause(RESTART_SECONDS if program else LOOK_AGAIN_SECONDS)
        except Stopping:
            pass
        except OSError as error:
            self.advice = f"Ollama could not be started ({error}). {HOW_TO_INSTALL}"
        finally:
            self.activity = ""

    def _program(self) -> str | None:
        return shutil.which("ollama") or shutil.which("ollama", path=self.prefix / "bin")

    def _install(self) -> None:
        installer = next(filter(None, map(shutil.which, INSTALLERS)), None)
        if installer is None:
            self.advice = f"Ollama, which runs the models, is not installed. {HOW_TO_INSTALL}"
            return
        self.activity = "Installing Ollama"
        shutil.rmtree(self.prefix, ignore_errors=True)  # what an interrupted attempt left
        channel = ["--override-channels", "--channel", "conda-forge"]
        create = [installer, "create", "--yes", "--prefix", str(self.prefix), *channel, "ollama"]
        if self._spawn(create).wait():
            self.advice = (
                f"Installing Ollama failed; {self.log_path.name} says why. {HOW_TO_INSTALL}"
            )

    def _run(self, program: str, client: Ollama) -> None:
        self.activity = "Starting Ollama"
        environment = {"OLLAMA_HOST": self.url}
        if not settings.ADVISOR_CHAT_ENDPOINT:
            environment |= self._slot_settings()
        if Path(program).is_relative_to(self.prefix):
            environment["OLLAMA_MODELS"] = os.environ.get("OLLAMA_MODELS", str(self.models_dir))
        server = self._spawn([*TIED_TO_US, program, "serve"], **environment)
        while server.poll() is None and not client.answers():
            self._pause(0.1)
        self.activity = ""
        self.advice = f"Ollama has stopped; {self.log_path.name} in the data folder says why."
        if self._fails_to_fork(server):
            logger.warning("Ollama cannot keep several prompts for this model. Restarting it.")
            self._may_fork = False
            server.terminate()
            server.wait()
            self._run(program, client)
        elif not self._stopping.is_set():
            logger.warning("Ollama ended with status %s. See %s.", server.wait(), self.log_path)
        slots.withdraw()

    def _slot_settings(self) -> dict[str, str]:
        if self._may_fork and (given := to_give()) > 1:
            slots.announce(given)
            forking = {name: os.environ.get(name, "1") for name in FORKING}
            return {"OLLAMA_NUM_PARALLEL": str(given), **forking}
        slots.announce(1)
        calls = os.environ.get("OLLAMA_NUM_PARALLEL") or str(settings.ADVISOR_MODEL_CALLS)
        return {"OLLAMA_NUM_PARALLEL": calls, "OLLAMA_MULTIUSER_CACHE": "0"}

    def _fails_to_fork(self, server: subprocess.Popen[bytes]) -> bool:
        """Waits until it does, or ends. Only its log tells which engine a model got."""
        with self.log_path.open(errors="replace") as log:
            while server.poll() is None:
                if self._may_fork and CANNOT_FORK in log.read():
                    return True
                time.sleep(WATCH_SECONDS)
        return False

    def _spawn(self, command: list[str], **environment: str) -> subprocess.Popen[bytes]:
        with self._spawning, self.log_path.open("w") as log:
            if self._stopping.is_set():
                raise Stopping
            self._child = subprocess.Popen(
                command,
                env=os.environ | environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
            return self._child

    def _pause(self, seconds: float) -> None:
        if self._stopping.wait(seconds):
            raise Stopping


def configured_ollama() -> LocalOllama | RemoteOllama:
    if settings.OLLAMA_IS_MANAGED and needs_ollama():
        return LocalOllama(settings.OLLAMA_URL, settings.ADVISOR_DATA_DIR)
    return RemoteOllama()
