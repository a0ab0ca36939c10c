"""An import's life: plan, perhaps ask, stage out of sight, and publish in one transaction.

An attempt that ends in any other way leaves only rows that nobody sees, and those are cleared.
"""

import logging
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta
from tempfile import SpooledTemporaryFile
from threading import Lock
from typing import IO, Any

from django.contrib.auth.models import User
from django.db import DatabaseError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from conversations import errors, locks
from conversations.erasure import purging
from conversations.holding import Hold, Overtaken
from conversations.models import Conversation, ImportJob, Upload
from conversations.models.conversation import ConversationQuerySet
from conversations.models.import_job import ImportJobQuerySet, State
from conversations.transfer import uploads
from conversations.transfer.errors import BadFile
from conversations.transfer.format import Archive
from conversations.transfer.parsing import Export
from conversations.transfer.planning import Plan
from conversations.transfer.products.chat import LeftOut
from conversations.transfer.storing import Spool, publish, stage
from conversations.transfer.summary import Summary

logger = logging.getLogger(__name__)

ATTEMPTS = 3
LOOK_SECONDS = 0.2
INTERRUPTED = "The import was interrupted. Nothing was imported. Try again."
DISK_FULL = "The server's disk is full. Nothing was imported. Ask an admin to make room."
NOTE_SECONDS = 1
SPOOLED_BYTES = 4 * 2**20
RESULT_KEPT = timedelta(days=1)

# A worker's other threads are for replies.
_one_at_a_time = Lock()

Watcher = Callable[[int], None]
"""It is told the percentage that is done."""


@dataclass(frozen=True)
class Imported:
    ids: list[str]
    """Of the file's conversations, in its order."""
    skipped: dict[LeftOut, int]
    outcome: str

    def to_json(self) -> dict[str, Any]:
        skipped = [{"kind": kind, "count": count} for kind, count in self.skipped.items()]
        return {"sessionIds": self.ids, "skipped": skipped}


def store(user: User, archive: Archive) -> list[str]:
    """For a file that is already in memory. Returns its ids."""
    return _run_here(user, lambda: archive).ids


def run_file(user: User, file: IO[bytes], watch: Watcher | None = None) -> Imported:
    return _run_here(user, lambda: Export(file), watch)


def _run_here(
    user: User, read: Callable[[], Archive | Export], watch: Watcher | None = None
) -> Imported:
    """In this thread, once the user's import before it has ended."""
    for _ in range(ATTEMPTS):
        job = ImportJob(owner=user, restores=ImportJob.Restores.ALL)
        while not _start(job):
            time.sleep(LOOK_SECONDS)
            _recover()
        try:
            with _held(job) as hold:
                return Attempt(hold, read(), watch).run()
        except Overtaken:
            if not user.imports.filter(pk=job.pk, state=State.FAILED).exists():
                break
    raise Overtaken


def run_upload(job: ImportJob) -> None:
    """Unless another of the user's is running. Its row tells how it went."""
    with suppress(Overtaken):
        if not _start(job):
            return
        with _held(job) as hold:
            if not (upload := Upload.objects.filter(pk=job.upload_id or 0).first()):
                raise Overtaken
            with uploads.opened(upload) as file:
                Attempt(hold, Export(file)).run()


def need_attention() -> bool:
    jobs = ImportJob.objects
    due = jobs.filter(state=State.QUEUED) | jobs.abandoned() | jobs.unanswered() | _old_results()
    return due.exists() or _leftovers().exists() or _spent_uploads().exists()


def attend() -> None:
    """A worker's part."""
    _recover()
    if not _one_at_a_time.acquire(blocking=False):
        return
    try:
        for job in ImportJob.objects.filter(state=State.QUEUED):
            try:
                run_upload(job)
            except Exception as error:
                # Only its kind: the text of an error can quote the file.
                logger.warning("import=%s failed=%s", job.pk, type(error).__name__)
        _spent_uploads().defer("compressed").delete()
        purging.purge(_leftovers())
    finally:
        _one_at_a_time.release()


@transaction.atomic
def _start(job: ImportJob) -> bool:
    """One import of a user's runs at a time, so that each sees what the last one added."""
    if not locks.on_user(job.owner_id):
        raise Overtaken
    if ImportJob.objects.filter(owner=job.owner_id, state=State.RUNNING).exists():
        return False
    if job.pk is None:
        job.save()
    return ImportJob.objects.filter(pk=job.pk, state=State.QUEUED).change(state=State.RUNNING)


@contextmanager
def _held(job: ImportJob) -> Iterator[Hold]:
    hold = Hold(job)
    try:
        with hold.kept():
            yield hold
    except Exception as error:
        with suppress(DatabaseError):  # Then it is found abandoned.
            _give_up(job, error)
        raise


class Attempt:
    """Reading is the first half of its progress, and storing the second."""

    def __init__(self, hold: Hold, source: Archive | Export, watch: Watcher | None = None) -> None:
        self._hold, self._source, self._watch = hold, source, watch
        self._plan = Plan(hold.job.owner, source)
        self._summary = Summary(self._plan)

    def run(self) -> Imported:
        job, plan = self._hold.job, self._plan
        with SpooledTemporaryFile(SPOOLED_BYTES) as file:
            arrivals = self._read(Spool(file))
            if job.restores == ImportJob.Restores.ASK and (groups := self._summary.question()):
                self._hold.note(state=State.ASKING, question=groups, percent=None)
                return Imported([], {}, "")
            if job.restores == ImportJob.Restores.CONVERSATIONS:
                plan.facts_by_hand = []
            purging.purge(_leftovers().filter(owner=job.owner_id))  # They may have its ids.
            stated = stage(arrivals, self._hold, lambda share: self._percent(1 + share))
        counts = self._source.skipped if isinstance(self._source, Export) else Counter()
        skipped = {kind: counts[kind] for kind in LeftOut if counts[kind]}
        imported = Imported(plan.ids, skipped, self._summary.outcome(skipped))
        result = imported.to_json() if job.upload_id else None
        with self._hold.writing(state=State.DONE, outcome=imported.outcome, result=result):
            publish(plan, job, stated)
        return imported

    def _read(self, spool: Spool) -> Spool:
        noted_at = time.monotonic()
        for arrival in self._plan.arrivals():
            if arrival:
                self._summary.add(arrival)
                spool.add(arrival)
            if isinstance(self._source, Export) and time.monotonic() > noted_at + NOTE_SECONDS:
                self._hold.note(percent=self._percent(self._source.share_read))
                noted_at = time.monotonic()
        return spool

    def _percent(self, halves: float) -> int:
        percent = int(50 * halves)
        if self._watch:
            self._watch(percent)
        return percent


@transaction.atomic
def _give_up(job: ImportJob, error: Exception | None = None) -> None:
    """An upload gets another attempt, unless that would only fail in the same way."""
    locks.on_user(job.owner_id)
    cause = (
        str(error)
        if isinstance(error, BadFile | errors.Refused)
        else DISK_FULL
        if errors.disk_is_full(error)
        else ""
    )
    running = ImportJob.objects.filter(pk=job.pk, state=State.RUNNING)
    has_ended = running.end(State.FAILED, outcome=cause or INTERRUPTED)
    if has_ended and not cause and job.upload_id and job.attempt < ATTEMPTS:
        same = {name: getattr(job, name) for name in ["owner_id", "upload_id", "size", "restores"]}
        first = job.first_attempt_id or job.pk
        ImportJob.objects.create(**same, attempt=job.attempt + 1, first_attempt_id=first)


def _recover() -> None:
    for job in ImportJob.objects.abandoned():
        _give_up(job)
    ImportJob.objects.unanswered().end(State.CANCELLED)
    _old_results().update(result=None)


def _old_results() -> ImportJobQuerySet:
    """They would tell what was deleted since."""
    old = timezone.now() - RESULT_KEPT
    return ImportJob.objects.filter(state=State.DONE, result__isnull=False, updated_at__lt=old)


def _leftovers() -> ConversationQuerySet:
    ended = [State.FAILED, State.CANCELLED]
    return Conversation.even_arriving.filter(arriving_with__state__in=ended)


def _spent_uploads() -> QuerySet[Upload]:
    wanted = ImportJob.objects.unfinished().exclude(upload=None)
    return Upload.objects.exclude(pk__in=wanted.values("upload"))
