"""A file that waits for its import, in the storage that holds all other files."""

import logging
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import IO
from uuid import uuid4

from django.core.files import File
from django.core.files.storage import default_storage
from django.utils import timezone

from conversations import errors
from conversations.files.store import StorageFailed
from conversations.models import Discard, ImportJob, Upload

logger = logging.getLogger(__name__)

NO_STORAGE = "The server cannot use its file storage. Nothing was imported. Tell an admin."


def put(file: File) -> Discard:
    """Store the bytes. They are discarded again unless the caller deletes the row."""
    due_at = timezone.now() + ImportJob.PATIENCE
    discard = Discard.objects.create(name=str(uuid4()), due_at=due_at)
    with _storage():
        default_storage.save(discard.name, file)
    return discard


def opened(upload: Upload) -> IO[bytes]:
    if not upload.name:
        return BytesIO(zlib.decompress(upload.compressed))
    with _storage():
        return default_storage.open(upload.name)


@contextmanager
def _storage() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Each kind of storage has errors of its own.
        if errors.disk_is_full(error):
            raise
        logger.error("storage failed=%s", type(error).__name__)
        raise StorageFailed(NO_STORAGE) from None
