"""A worker's hold on a long job. As with a reply, each write depends on its still `running`."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Event, Thread
from typing import Any, Generic, TypeVar

from django.conf import settings
from django.db import DatabaseError, connection, transaction

from conversations import locks
from conversations.locks import PAUSE_SECONDS
from conversations.models import ImportJob, StoredFile
from conversations.models.import_job import JobQuerySet, State

Job = TypeVar("Job", ImportJob, StoredFile)


class Overtaken(Exception):
    """It was cancelled or given up on, or what it was planned on has changed."""


class Hold(Generic[Job]):
    def __init__(self, job: Job) -> None:
        self.job: Job = job
        self._row: JobQuerySet = type(job).objects.filter(
            pk=job.pk, state=State.RUNNING, attempt=job.attempt
        )
        self._rests_until = 0.0

    @contextmanager
    def writing(self, **changes: Any) -> Iterator[None]:
        """A transaction. On SQLite, those who waited for the last one get their turn first."""
        if connection.vendor == "sqlite" and not connection.in_atomic_block:
            time.sleep(max(self._rests_until - time.monotonic(), 0))
        began = time.monotonic()
        with transaction.atomic():
            if self.job.owner_id:
                locks.on_user(self.job.owner_id)
            if not self._row.change(**changes):
                raise Overtaken
            yield
        now = time.monotonic()
        self._rests_until = now + min(2 * (now - began), PAUSE_SECONDS)

    def note(self, **changes: Any) -> None:
        with self.writing(**changes):
            pass

    @contextmanager
    def kept(self) -> Iterator[None]:
        """Show that it is alive, even while it only reads."""
        ended = Event()

        def renew() -> None:
            while not ended.wait(settings.ADVISOR_LEASE.total_seconds() / 4):
                with suppress(DatabaseError):
                    self._row.change()
                connection.close()

        Thread(target=renew, daemon=True).start()
        try:
            yield
        finally:
            ended.set()
