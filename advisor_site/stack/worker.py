"""The Celery worker, and the pipe that ties it to `advisor serve`.

A line on its standard input lets it begin, and the end of that input makes it exit. The system
closes the pipe however serve ends, so no worker is left behind.
"""

import logging
import os
import subprocess
import sys
import warnings
from contextlib import suppress
from threading import Thread
from typing import Self

from celery.exceptions import SecurityWarning

from advisor_site.celery import app

logger = logging.getLogger(__name__)


def work(*, supervised: bool) -> int:
    # Django's checks would load the whole site into a process that serves no page.
    os.environ["CELERY_SKIP_CHECKS"] = "1"
    # Celery warns root about pickled tasks; ours are JSON.
    warnings.simplefilter("ignore", SecurityWarning)
    worker = app.Worker(quiet=True, without_mingle=True, without_gossip=True)
    if supervised:
        sys.stdin.readline()
        Thread(target=exit_with_input, daemon=True).start()
    worker.start()
    return worker.exitcode or 0


def exit_with_input() -> None:
    sys.stdin.read()
    # Model calls are not waited for. Their text is saved, and a sweep marks them interrupted.
    os._exit(0)


class WorkerProcess:
    def __enter__(self) -> Self:
        self._spawn()
        return self

    def __exit__(self, *exception: object) -> None:
        self._process.kill()
        self._process.wait()

    def begin(self) -> None:
        assert self._process.stdin
        with suppress(BrokenPipeError):  # It has died already, which `revive` will notice.
            self._process.stdin.write(b"\n")

    def revive(self) -> None:
        if (status := self._process.poll()) is not None:
            logger.warning("The worker ended with status %s. Starting another.", status)
            self._spawn()
            self.begin()

    def _spawn(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-m", "advisor_site", "worker", "--supervised"],
            stdin=subprocess.PIPE,
            bufsize=0,
            start_new_session=True,  # Ctrl-C is for serve, which stops things in order.
        )
