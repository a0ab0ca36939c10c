"""An import's life: plan, perhaps ask, stage out of sight, and publish in one transaction.

An attempt that ends in any other way leaves only rows that nobody sees, and those are cleared.
"""

import logging
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from threading import Lock
from typing import Any

from django.contrib.auth.models import User
from django.db import DatabaseError, transaction
from django.db.models import QuerySet
from django.template.defaultfilters import pluralize
from django.utils.text import get_text_list

from conversations import errors, locks
from conversations.erasure import purging
from conversations.holding import Hold, Overtaken
from conversations.models import Conversation, ImportJob, Upload
from conversations.models.conversation import ConversationQuerySet
from conversations.models.import_job import State
from conversations.transfer.format import Archive
from conversations.transfer.parsing import BadFile, parse
from conversations.transfer.planning import Arrival, Plan
from conversations.transfer.storing import publish, stage

logger = logging.getLogger(__name__)

ATTEMPTS = 3
LOOK_SECONDS = 0.2
INTERRUPTED = "The import was interrupted. Nothing was imported. Try again."
DISK_FULL = "The server's disk is full. Nothing was imported. Ask an admin to make room."
NAMES_SHOWN = 20

# A large file takes much memory, and a worker's other threads are for replies.
_one_at_a_time = Lock()


def store(user: User, archive: Archive) -> list[str]:
    """In this thread, once the user's import before it has ended. Returns the file's ids."""
    for _ in range(ATTEMPTS):
        job = ImportJob(owner=user, restores=ImportJob.Restores.ALL)
        while not _start(job):
            time.sleep(LOOK_SECONDS)
            _recover()
        try:
            return _run(job, lambda: archive).ids
        except Overtaken:
            if not user.imports.filter(pk=job.pk, state=State.FAILED).exists():
                break
    raise Overtaken


def run_upload(job: ImportJob) -> None:
    """Unless another of the user's is running. Its row tells how it went."""

    def read() -> Archive:
        if upload := Upload.objects.filter(pk=job.upload_id or 0).first():
            return parse(zlib.decompress(upload.compressed))
        raise Overtaken

    with suppress(Overtaken):
        if _start(job):
            _run(job, read)


def need_attention() -> bool:
    jobs = ImportJob.objects
    due = jobs.filter(state=State.QUEUED) | jobs.abandoned() | jobs.unanswered()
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
        _spent_uploads().only("pk").delete()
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


def _run(job: ImportJob, read: Callable[[], Archive]) -> Plan:
    hold = Hold(job)
    try:
        with hold.kept():
            plan = Plan(job.owner, read())
            _carry_out(plan, hold)
    except Exception as error:
        with suppress(DatabaseError):  # Then it is found abandoned.
            _give_up(job, error)
        raise
    return plan


def _carry_out(plan: Plan, hold: Hold) -> None:
    job = hold.job
    if job.restores == ImportJob.Restores.ASK and (groups := question(plan)):
        hold.note(state=State.ASKING, question=groups)
        return
    if job.restores == ImportJob.Restores.CONVERSATIONS:
        plan.facts_by_hand = []
    purging.purge(_leftovers().filter(owner=job.owner_id))  # They may have the ids that it needs.
    stated = stage(plan, hold)
    with hold.writing(state=State.DONE, outcome=outcome(plan)):
        publish(plan, job, stated)


@transaction.atomic
def _give_up(job: ImportJob, error: Exception | None = None) -> None:
    """An upload gets another attempt, unless that would only fail in the same way."""
    locks.on_user(job.owner_id)
    cause = (
        str(error)
        if isinstance(error, BadFile)
        else DISK_FULL
        if errors.disk_is_full(error)
        else ""
    )
    running = ImportJob.objects.filter(pk=job.pk, state=State.RUNNING)
    has_ended = running.end(State.FAILED, outcome=cause or INTERRUPTED)
    if has_ended and not cause and job.upload_id and job.attempt < ATTEMPTS:
        same = {name: getattr(job, name) for name in ["owner_id", "upload_id", "size", "restores"]}
        ImportJob.objects.create(**same, attempt=job.attempt + 1)


def _recover() -> None:
    for job in ImportJob.objects.abandoned():
        _give_up(job)
    ImportJob.objects.unanswered().end(State.CANCELLED)


def _leftovers() -> ConversationQuerySet:
    ended = [State.FAILED, State.CANCELLED]
    return Conversation.even_arriving.filter(arriving_with__state__in=ended)


def _spent_uploads() -> QuerySet[Upload]:
    wanted = ImportJob.objects.unfinished().exclude(upload=None)
    return Upload.objects.exclude(pk__in=wanted.values("upload"))


def question(plan: Plan) -> list[dict[str, Any]]:
    """What the plan adds that may have been here before, in groups.

    Deleting leaves no record. But a thing can have been here only if it is no older than the
    account, or came with an earlier import.
    """
    has_imported = plan.user.imports.filter(state=State.DONE).exists()

    def may_be_back(date: datetime) -> bool:
        return has_imported or plan.user.date_joined <= date < plan.begun_at

    conversations = [
        _name(arrival)
        for arrival in plan.arrivals
        if (arrival.messages or arrival.cards)
        and (arrival.stored or may_be_back(arrival.holder.last_active_at))
    ]
    facts = plan.facts_by_hand if any(may_be_back(f.stated_at) for f in plan.facts_by_hand) else []
    groups = {
        "Conversations": conversations,
        "Facts written by hand": [f"{fact.subject}: {fact.value}" for fact in facts],
    }
    return [
        {"heading": heading, "names": names[:NAMES_SHOWN], "more": len(names[NAMES_SHOWN:])}
        for heading, names in groups.items()
        if names
    ]


def outcome(plan: Plan) -> str:
    messages = [message for arrival in plan.arrivals for message in arrival.messages]
    counts = {
        "message": len(messages),
        "fact": len(plan.facts_by_hand) + sum(len(message.facts) for message in messages),
        "card": sum(len(arrival.cards) for arrival in plan.arrivals),
    }
    added = get_text_list([_counted(n, noun) for noun, n in counts.items() if n], "and")
    new = sum(not arrival.stored for arrival in plan.arrivals)
    sentences = [f"Imported {_counted(new, 'conversation')}."] if new else []
    if added or not new:
        sentences.append(f"Added {added}." if added else "Nothing was added.")
    if known := len(plan.ids) - new:
        sentences.append(f"You already had {_counted(known, 'conversation')} of this file.")
    if retired := sum(arrival.changes.retires for arrival in plan.arrivals):
        sentences.append(f"It marked {_counted(retired, 'message')} as replaced or forgotten.")
    return " ".join(sentences)


def _name(arrival: Arrival) -> str:
    parts = {"message": len(arrival.messages), "card": len(arrival.cards)}
    more = "more " if arrival.stored else ""
    size = ", ".join(_counted(n, more + noun) for noun, n in parts.items() if n)
    return f"{arrival.holder.title or 'Untitled'} ({size})"


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{pluralize(count)}"
