"""Getting the models that are wanted, and keeping their ModelStatus rows true."""

import logging
import os
import time
from dataclasses import dataclass
from pathlib import Path
from threading import Thread
from typing import Protocol
from urllib.parse import urlsplit

from django.conf import settings
from django.db import DatabaseError, connection
from django.forms import model_to_dict
from django.utils import timezone

from conversations.inference.clients import client_of, ollama_client
from conversations.llm import stand_ins
from conversations.llm.downloads import DownloadFailed, NoRoom, download
from conversations.llm.errors import ModelError, ModelMissing, Unreachable
from conversations.llm.messages import ModelInfo
from conversations.llm.ollama import Ollama
from conversations.models import Assistant, ModelStatus

logger = logging.getLogger(__name__)

State = ModelStatus.State

CHAT_STARTER = stand_ins.TINY  # The last resort.
EMBED_STARTER = "hf:sentence-transformers/all-MiniLM-L6-v2"
ROUND_SECONDS = 2
FIRST_RETRY_SECONDS = 60
LONGEST_RETRY_SECONDS = 6 * 3600


def wanted_models() -> dict[str, str]:
    """Each model in use, with the starter that may stand in for it, if any."""
    wanted = {name: "" for each in Assistant.objects.all() for name in each.allowed_models}
    stand_in = settings.ADVISOR_STAND_IN or stand_ins.SMALL
    wanted[settings.ADVISOR_MODEL] = "" if settings.ADVISOR_MODEL_IS_CHOSEN else stand_in
    if embedder := settings.ADVISOR_EMBED_MODEL:
        wanted[embedder] = "" if settings.ADVISOR_EMBED_MODEL_IS_CHOSEN else EMBED_STARTER
    return wanted


class Server(Protocol):
    activity: str
    """What is being done to make the model server answer; empty when nothing is."""
    advice: str
    """What to tell people if it does not answer."""


class Preparer:
    def __init__(self, server: Server) -> None:
        self.server = server
        self._keepers: dict[str, Keeper] = {}

    def watch(self) -> None:
        while True:
            try:
                self.look()
            except DatabaseError:
                logger.exception("The models could not be looked at.")
                connection.close()
            time.sleep(ROUND_SECONDS)

    def look(self) -> None:
        """Start on every model that is new to this run, or not known to be installed."""
        self._renew_leases()
        wanted, busy = wanted_models(), self._busy()
        if unwanted := ModelStatus.objects.exclude(name__in=[*wanted, *busy]):
            unwanted.delete()
        ready = ModelStatus.objects.filter(state=State.READY, starter="")
        settled = self._keepers.keys() & ready.values_list("name", flat=True)
        for name in wanted.keys() - settled - busy:
            self._keepers.setdefault(name, Keeper(name, wanted[name], self.server)).start()

    def wait(self) -> None:
        while busy := self._busy():
            self._keepers[busy.pop()].thread.join(ROUND_SECONDS)
            self._renew_leases()

    def _busy(self) -> set[str]:
        return {name for name, keeper in self._keepers.items() if keeper.thread.is_alive()}

    def _renew_leases(self) -> None:
        preparing = ModelStatus.objects.filter(name__in=self._busy(), state=State.PREPARING)
        preparing.update(updated_at=timezone.now())


@dataclass(frozen=True)
class FailedAttempt:
    error: DownloadFailed
    at: float
    pause: float


class Keeper:
    """Makes one model, or else its starter, ready: on a thread, so that it holds up no other."""

    def __init__(self, name: str, starter: str, server: Server) -> None:
        self.name = name
        self.starter = starter
        self.server = server
        self._starters = [starter] if starter else []
        """The best first."""
        if starter == stand_ins.SMALL and not settings.ADVISOR_STAND_IN:
            self._starters.append(CHAT_STARTER)
        self._stand_in: tuple[str, ModelInfo] | None = None
        self._failures: dict[str, FailedAttempt] = {}
        self._last_news = ""

    def start(self) -> None:
        self.thread = Thread(target=self._run, daemon=True)
        self.thread.start()

    def _run(self) -> None:
        client = client_of(self.name)
        try:
            if isinstance(client, Ollama):
                self._wait_for_server()
                self._prepare()
            else:  # A provider's models need no download.
                self._record(State.READY, info=client.describe(self.name))
        except Unreachable:
            self._record(State.UNAVAILABLE, self.server.advice)
        except ModelError as error:
            self._record(State.UNAVAILABLE, str(error))
        finally:
            connection.close()

    def _wait_for_server(self) -> None:
        while activity := self.server.activity:
            self._record(State.PREPARING, activity)
            time.sleep(0.2)

    def _prepare(self) -> None:
        info = installed(self.name)
        # A starter that is there already answers for as long as the download takes.
        present = ((name, found) for name in self._starters if (found := installed(name)))
        self._stand_in = None if info else next(present, None)
        try:
            info = info or self._download(self.name)
        except DownloadFailed as error:
            if not self.starter:
                raise
            self._progress(" ".join(map(str, [error, *self._provide_stand_in()])), None)
        else:
            self._record(State.READY, info=info)

    def _provide_stand_in(self) -> list[DownloadFailed]:
        """Get the best starter that can be had. Returns why the better ones could not."""
        failures = []
        for starter in self._starters:
            try:
                if not self._stand_in or self._stand_in[0] != starter:
                    self._stand_in = starter, self._download(starter)
            except DownloadFailed as error:
                failures.append(error)
            else:
                return failures
        raise failures[-1]

    def _download(self, model: str) -> ModelInfo:
        last = self._failures.get(model)
        if last and time.monotonic() < last.at + last.pause:
            raise last.error.with_traceback(None)
        try:
            has_fallback = model in self._starters[:-1]
            if has_fallback and (lack := stand_ins.shortage(ollama_folder())):
                raise NoRoom(model, lack)
            download(ollama_client(), model, self._progress)
        except DownloadFailed as error:
            pause = min(2 * last.pause, LONGEST_RETRY_SECONDS) if last else FIRST_RETRY_SECONDS
            self._failures[model] = FailedAttempt(error, time.monotonic(), pause)
            raise
        return ollama_client().describe(model)

    def _progress(self, detail: str, percent: int | None) -> None:
        if self._stand_in:
            self._record(State.READY, detail, percent, *self._stand_in)
        else:
            self._record(State.PREPARING, detail, percent)

    def _record(
        self,
        state: State,
        detail: str = "",
        percent: int | None = None,
        starter: str = "",
        info: ModelInfo | None = None,
    ) -> None:
        status = ModelStatus(self.name, state, detail, percent, starter)
        stored = ModelStatus.objects.filter(name=self.name).first()
        if info:
            status.context_tokens, status.can_use_tools = info.context_tokens, info.can_use_tools
            status.is_small = info.is_small
            if info.can_use_tools is None:  # Presumed, until a reply has found otherwise.
                status.can_use_tools = stored is None or stored.can_use_tools is not False
        if stored is None or model_to_dict(stored) != model_to_dict(status):
            status.save()
        if (news := news_of(status)) != self._last_news:
            self._last_news = news
            logger.info("%s", news)


def ollama_folder() -> Path | None:
    """Where an Ollama on this machine probably keeps its models. Its API does not tell."""
    if urlsplit(settings.OLLAMA_URL).hostname not in {"127.0.0.1", "::1", "localhost"}:
        return None
    is_ours = (settings.ADVISOR_DATA_DIR / "ollama").exists()
    usual = settings.ADVISOR_DATA_DIR if is_ours else Path.home() / ".ollama"
    return Path(os.environ.get("OLLAMA_MODELS") or usual)


def installed(model: str) -> ModelInfo | None:
    try:
        return ollama_client().describe(model)
    except ModelMissing:
        return None


def news_of(status: ModelStatus) -> str:
    """A line for the terminal, where progress moves in steps of five percent."""
    if status.percent is not None:
        return f"{status.detail}: {status.percent // 5 * 5}%"
    if status.starter:
        warning = ", and is not fit for advice" if status.starter_is_tiny else ""
        return f"{status.starter} stands in{warning}. {status.detail}"
    return status.detail or f"The model {status.name} is ready."
