"""The Celery worker, and the pipe that ties it to `advisor serve`.

A line on its standard input lets it begin, and the end of that input makes it stop at once. The
system closes the pipe however serve ends, so no worker is left behind.
"""

import logging
import os
import signal
import subprocess
import sys
import time
import warnings
from contextlib import suppress
from threading import Thread
from typing import Self

from celery.exceptions import SecurityWarning
from celery.worker import state
from django.conf import settings
from django.db import DatabaseError, connection

from advisor_site.celery import app
from advisor_site.stack.database import watch_database
from advisor_site.stack.signals import hurry, until_signalled, wait_for, wait_while
from conversations.replies.lifecycle import in_progress

logger = logging.getLogger(__name__)

LAST_WRITE_SECONDS = 3


def work(*, supervised: bool) -> None:
    # Django's checks would load the whole site into a process that serves no page.
    os.environ["CELERY_SKIP_CHECKS"] = "1"
    # Celery warns root about pickled tasks; ours are JSON.
    warnings.simplefilter("ignore", SecurityWarning)
    # A worker that freezes inside a transaction must not keep the others from its locks.
    lease = settings.ADVISOR_LEASE.total_seconds()
    os.environ.setdefault("PGOPTIONS", f"-c idle_in_transaction_session_timeout={lease:.3f}s")
    with until_signalled():
        worker = app.Worker(
            quiet=True, without_mingle=True, without_gossip=True, without_heartbeat=True
        )
        if supervised:
            sys.stdin.readline()
            Thread(target=stop_with_input, daemon=True).start()
        watch_database()
        Thread(target=renew_leases, args=[lease / 4], daemon=True).start()
        # On a thread, Celery leaves signals to us.
        consumer = Thread(target=worker.start, daemon=True)
        try:
            consumer.start()
            wait_for(consumer)
        finally:
            finish_replies()


def renew_leases(seconds: float) -> None:
    while True:
        time.sleep(seconds)
        with suppress(DatabaseError):
            in_progress.renew_leases()
        connection.close()


def stop_with_input() -> None:
    sys.stdin.read()
    hurry.set()
    os.kill(os.getpid(), signal.SIGTERM)


def finish_replies() -> None:
    in_progress.close()
    # New tasks go to other workers.
    state.should_stop = os.EX_OK  # type: ignore[assignment]
    if in_progress.replies and not hurry.is_set():
        seconds = settings.ADVISOR_GRACE.total_seconds()
        logger.info("Replies have %g seconds to finish. Ctrl-C again does not wait.", seconds)
    wait_while(lambda: in_progress.is_busy)
    last_write = Thread(target=interrupt_replies, daemon=True)
    last_write.start()
    last_write.join(LAST_WRITE_SECONDS)


def interrupt_replies() -> None:
    with suppress(DatabaseError):  # Then a sweep does it.
        in_progress.interrupt()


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

    def finish(self) -> None:
        assert self._process.stdin
        self._process.terminate()
        wait_while(lambda: self._process.poll() is None)
        self._process.stdin.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(LAST_WRITE_SECONDS)

    def _spawn(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-m", "advisor_site", "worker", "--supervised"],
            stdin=subprocess.PIPE,
            bufsize=0,
            start_new_session=True,  # Ctrl-C is for serve, which stops things in order.
        )
