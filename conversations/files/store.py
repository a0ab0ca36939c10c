"""A file's bytes, in Django's default storage."""

import logging
from datetime import timedelta

from django.core.files import File
from django.core.files.storage import default_storage
from django.db.models import QuerySet
from django.utils import timezone

from conversations import errors
from conversations.errors import DiskFull, Refused, TooLarge
from conversations.files.reader import readers
from conversations.models import Discard, StoredFile
from conversations.text import one_line

logger = logging.getLogger(__name__)

MAX_MEGABYTES = 25
MAX_BYTES = MAX_MEGABYTES * 2**20
TOO_LARGE = f"The file is over {MAX_MEGABYTES} MB. Split it, and add each part."
EMPTY = "The file is empty. Check that it was saved or downloaded whole."
TIME_TO_SAVE_THE_ROW = timedelta(minutes=10)
TIME_TO_RECOVER = timedelta(minutes=1)


class StorageFailed(Refused):
    status = 503


def put(upload: File) -> StoredFile:
    """Store the bytes. They are discarded again unless the caller saves the row."""
    if not upload.size:
        raise Refused(EMPTY)
    if upload.size > MAX_BYTES:
        raise TooLarge(TOO_LARGE)
    name = one_line(upload.name or "", StoredFile.NAME_LENGTH) or "Untitled"
    file = StoredFile(name=name, size=upload.size)
    Discard.objects.create(name=str(file.pk), due_at=timezone.now() + TIME_TO_SAVE_THE_ROW)
    try:
        file.content.save(str(file.pk), upload, save=False)
    except Exception as error:  # Each kind of storage has errors of its own.
        raise _refusal(error) from None
    return file


def bytes_of(file: StoredFile) -> bytes:
    try:
        with default_storage.open(str(file.pk)) as content:
            return bytes(content.read())
    except Exception as error:
        raise _refusal(error) from None


def _refusal(error: Exception) -> Refused:
    logger.error("storage failed=%s", type(error).__name__)
    if errors.disk_is_full(error):
        return DiskFull("The server's disk is full. Ask an admin to make room.")
    if isinstance(error, FileNotFoundError):
        return StorageFailed("The file is missing from the server's storage. Tell an admin.")
    return StorageFailed("The server cannot use its file storage. Try again, or tell an admin.")


def expired(retention: timedelta | None) -> QuerySet[StoredFile]:
    """A file in a conversation goes with that instead."""
    files = StoredFile.objects.exclude(owner=None)
    if not retention:
        return files.given_up()
    kinds = [kind for kind, reader in readers().items() if reader.expires]
    old = files.filter(conversation=None, kind__in=kinds, created_at__lt=timezone.now() - retention)
    return files.given_up() | old


def due() -> QuerySet[Discard]:
    return Discard.objects.filter(due_at__lte=timezone.now())


def discard_due() -> None:
    for discard in due():
        try:
            if not StoredFile.objects.filter(pk=discard.name).exists():
                default_storage.delete(discard.name)
        except Exception as error:
            logger.error("storage failed=%s", type(error).__name__)
            due().update(due_at=timezone.now() + TIME_TO_RECOVER)
            return
        discard.delete()
