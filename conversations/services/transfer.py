"""Taking one's data out, and bringing it in."""

from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import SpooledTemporaryFile
from typing import IO, Protocol, cast

from django.contrib.auth.models import User
from django.core.files import File
from django.core.files.uploadedfile import UploadedFile
from django.db import DatabaseError, transaction
from django.db.models import Q
from django.http import Http404, StreamingHttpResponse
from django.utils import timezone
from django.utils.text import slugify

from conversations import errors, locks, tasks
from conversations.errors import Conflict, DiskFull, Refused, TooLarge
from conversations.files import zipping
from conversations.holding import Overtaken
from conversations.models import Conversation, ImportJob, Profile, Upload
from conversations.models.import_job import State
from conversations.services.files import attachment
from conversations.transfer import exporting, importing, uploads
from conversations.transfer.errors import BadFile
from conversations.transfer.exporting import as_markdown
from conversations.waking import wake

MAX_MEGABYTES = 2000
MAX_BYTES = MAX_MEGABYTES * 2**20
TOO_LARGE = (
    f"The file is over {MAX_MEGABYTES:,} MB. "
    "If it is a ZIP, unpack it and import its conversations files. Or else split it."
)
AT_ONCE_BYTES = 2**20
"""A file this small is imported within its request, so it never queues behind a large one."""


class Readable(Protocol):
    def read(self, size: int, /) -> bytes: ...


def import_file(user: User, file: Readable) -> list[str]:
    """The ids of the file's conversations, in its order. It needs no worker, and asks nothing."""
    return import_chats(user, file).ids


def import_chats(
    user: User, file: Readable, watch: importing.Watcher | None = None
) -> importing.Imported:
    """As `import_file`, with what was left out too."""
    with _refusals(), _whole(file) as whole:
        imported = importing.run_file(user, cast(IO[bytes], whole.file), watch)
    wake(tasks.index)
    return imported


def begin_import(user: User, file: Readable) -> None:
    """`latest_import` tells how it goes. It asks before it restores anything."""
    with _refusals():
        _set_going(_job_for(user, file, ImportJob.Restores.ASK))


def queue_import(user: User, file: Readable) -> ImportJob:
    """For a worker. It asks nothing, and `import_job` tells how it goes."""
    with _refusals():
        job = _job_for(user, file, ImportJob.Restores.ALL)
    wake(tasks.imports)
    return job


def import_job(user: User, job_id: int) -> ImportJob:
    """Its latest attempt."""
    if job := user.imports.filter(Q(pk=job_id) | Q(first_attempt__pk=job_id)).last():
        return job
    raise Http404


def _job_for(user: User, file: Readable, restores: ImportJob.Restores) -> ImportJob:
    _refuse_if_busy(user)  # Before the slow part too.
    with _whole(file) as whole:
        size, unclaimed = len(whole), uploads.put(whole)
    with transaction.atomic():
        locks.on_user(user.pk)
        _refuse_if_busy(user)
        cancel_import(user)
        upload = Upload.objects.create(owner=user, name=unclaimed.name)
        unclaimed.delete()
        return user.imports.create(upload=upload, size=size, restores=restores)


def _refuse_if_busy(user: User) -> None:
    if user.imports.at_work().exists():
        raise Conflict("Another import is under way. Wait for it, or cancel it.")


def confirm_import(user: User, job_id: int, restores: ImportJob.Restores) -> None:
    job = user.imports.filter(pk=job_id)
    if job.filter(state=State.ASKING).change(state=State.QUEUED, restores=restores, question=None):
        with _refusals():
            _set_going(job.get())


def cancel_import(user: User) -> None:
    if user.imports.end(State.CANCELLED):
        wake(tasks.imports)


def latest_import(user: User) -> ImportJob | None:
    jobs = user.imports.defer("result")
    recent = jobs.filter(updated_at__gt=timezone.now() - ImportJob.PATIENCE)
    return jobs.unfinished().last() or recent.last()


@contextmanager
def _whole(file: Readable) -> Iterator[File]:
    """With a size, and to be read in any order. A stream is copied for that."""
    with SpooledTemporaryFile(importing.SPOOLED_BYTES) as copy:
        if not isinstance(file, File):
            while copy.tell() <= MAX_BYTES and (piece := file.read(File.DEFAULT_CHUNK_SIZE)):
                copy.write(piece)
            file = UploadedFile(copy, "export", size=copy.tell())
        if len(file) > MAX_BYTES:
            raise TooLarge(TOO_LARGE)
        yield file


def _set_going(job: ImportJob) -> None:
    try:
        if job.size <= AT_ONCE_BYTES:
            importing.run_upload(job)
    finally:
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
