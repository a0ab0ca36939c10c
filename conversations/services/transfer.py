"""Taking one's data out, and bringing it in."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

from django.contrib.auth.models import User
from django.db import DatabaseError, transaction
from django.http import StreamingHttpResponse
from django.utils import timezone
from django.utils.text import slugify

from conversations import errors, locks, tasks
from conversations.errors import Conflict, DiskFull, Refused, TooLarge
from conversations.files import zipping
from conversations.holding import Overtaken
from conversations.models import Conversation, ImportJob, Profile, Upload
from conversations.models.import_job import State
from conversations.services.files import attachment
from conversations.transfer import exporting, importing
from conversations.transfer.exporting import as_markdown
from conversations.transfer.parsing import BadFile, parse
from conversations.waking import wake

MAX_MEGABYTES = 50
MAX_BYTES = MAX_MEGABYTES * 2**20
TOO_LARGE = f"The file is over {MAX_MEGABYTES} MB. Split it, and import each part."
AT_ONCE_BYTES = 2**20
"""A file this small is imported within its request, so it never queues behind a large one."""


class Readable(Protocol):
    def read(self, size: int, /) -> bytes: ...


def import_file(user: User, file: Readable) -> list[str]:
    """The ids of the file's conversations, in its order. It needs no worker, and asks nothing."""
    data = _read(file)
    with _refusals():
        ids = importing.store(user, parse(data))
    wake(tasks.index)
    return ids


def begin_import(user: User, file: Readable) -> None:
    """`latest_import` tells how it goes. It asks before it restores anything."""
    data = _read(file)
    with _refusals():
        compressed = zlib.compress(data, 1)
        with transaction.atomic():
            locks.on_user(user.pk)
            if user.imports.at_work().exists():
                raise Conflict("Another import is under way. Wait for it, or cancel it.")
            cancel_import(user)
            upload = Upload.objects.create(owner=user, compressed=compressed)
            job = user.imports.create(upload=upload, size=len(data))
        _set_going(job)


def confirm_import(user: User, job_id: int, restores: ImportJob.Restores) -> None:
    job = user.imports.filter(pk=job_id)
    if job.filter(state=State.ASKING).change(state=State.QUEUED, restores=restores, question=None):
        with _refusals():
            _set_going(job.get())


def cancel_import(user: User) -> None:
    if user.imports.end(State.CANCELLED):
        wake(tasks.imports)


def latest_import(user: User) -> ImportJob | None:
    recent = user.imports.filter(updated_at__gt=timezone.now() - ImportJob.PATIENCE)
    return user.imports.unfinished().last() or recent.last()


def _read(file: Readable) -> bytes:
    data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise TooLarge(TOO_LARGE)
    return data


def _set_going(job: ImportJob) -> None:
    if job.size <= AT_ONCE_BYTES:
        importing.run_upload(job)
    wake(tasks.imports)


@contextmanager
def _refusals() -> Iterator[None]:
    try:
        yield
    except BadFile as error:
        raise Refused(str(error)) from None
    except Overtaken:
        raise Conflict(importing.INTERRUPTED) from None
    except (DatabaseError, OSError) as error:
        if not errors.disk_is_full(error):
            raise
        raise DiskFull(importing.DISK_FULL) from None


def json_download(user: User) -> StreamingHttpResponse:
    name = f"advisor-{Profile.of(user.pk).today()}.json"
    return attachment(exporting.export(user), name, "application/json")


def zip_download(user: User) -> StreamingHttpResponse:
    name = f"advisor-{Profile.of(user.pk).today()}.zip"
    return attachment(zipping.zipped(exporting.with_files(user)), name, "application/zip")


def markdown_download(conversation: Conversation) -> StreamingHttpResponse:
    name = f"{slugify(conversation.title, allow_unicode=True)[:60] or 'conversation'}.md"
    return attachment(as_markdown(conversation), name, "text/markdown; charset=utf-8")
