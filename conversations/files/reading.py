"""A worker's part: give each waiting file to the first reader that takes it."""

import logging
from threading import Lock
from typing import Any

from django.db import OperationalError
from django.db.models import QuerySet

from conversations.errors import Refused
from conversations.files import store
from conversations.files.errors import Undecided, WrongKind
from conversations.files.reader import Outcome, Reader, readers
from conversations.holding import Hold, Overtaken
from conversations.models import StoredFile
from conversations.models.import_job import State

logger = logging.getLogger(__name__)

ATTEMPTS = 3
INTERRUPTED = "Reading the file was interrupted several times. Add it again."
UNEXPECTED = "Something went wrong on our side, and nothing was kept. An admin can check the log."
NO_READER = "Files cannot be read here."

# A parser can take a core and much memory, and the rest is for replies.
_one_at_a_time = Lock()


def waiting() -> QuerySet[StoredFile]:
    return StoredFile.objects.filter(state=State.QUEUED) | StoredFile.objects.abandoned()


def attend() -> None:
    if not _one_at_a_time.acquire(blocking=False):
        return
    try:
        while file := waiting().order_by("updated_at").first():
            untaken = StoredFile.objects.at_work().filter(pk=file.pk, attempt=file.attempt)
            file.attempt += 1
            if untaken.change(state=State.RUNNING, attempt=file.attempt, percent=None):
                _attempt(Hold(file))
    finally:
        _one_at_a_time.release()


def undo(file: StoredFile) -> None:
    if reader := readers().get(file.kind):
        reader.undo(file)


def _attempt(hold: Hold[StoredFile]) -> None:
    try:
        with hold.kept():
            ending = _ending(hold)
            if ending["state"] != State.DONE:
                undo(hold.job)
        hold.note(**ending)
    except Overtaken:
        # If the file is still there, whatever is stored belongs to a later attempt.
        if not StoredFile.objects.filter(pk=hold.job.pk).exists():
            undo(hold.job)


def _ending(hold: Hold[StoredFile]) -> dict[str, Any]:
    try:
        outcome = _read(hold)
    except Undecided as asked:
        question = {"needs": asked.needs, "shown": asked.shown}
        return {"state": State.ASKING, "outcome": str(asked), "question": question}
    except Refused as refusal:
        return {"state": State.FAILED, "outcome": str(refusal)}
    except (Overtaken, OperationalError):
        raise  # Without a database nothing can be saved; later it is found abandoned.
    except Exception as error:
        # Only its kind: the text of an error can quote the file.
        logger.error("file=%s failed=%s", hold.job.pk, type(error).__name__)
        return {"state": State.FAILED, "outcome": UNEXPECTED}
    return {"state": State.DONE, "outcome": outcome.text, "result": outcome.result}


def _read(hold: Hold[StoredFile]) -> Outcome:
    file = hold.job
    if file.attempt > ATTEMPTS:
        raise Refused(INTERRUPTED)
    if file.attempt > 1:
        undo(file)
    data, refusal = store.bytes_of(file), WrongKind(NO_READER)
    for reader in _candidates(file):
        file.kind = reader.kind
        hold.note(kind=file.kind)
        try:
            return reader.read(file, data, lambda percent: hold.note(percent=percent))
        except WrongKind as error:
            refusal = error
    raise refusal


def _candidates(file: StoredFile) -> list[Reader]:
    if file.is_kind_chosen:
        return [readers()[file.kind]]
    return [reader for reader in readers().values() if reader.suits(file)]
