"""Adding files, with the worker's part done in the test's own process."""

from contextlib import contextmanager
from threading import Event

from django.core.files.uploadedfile import SimpleUploadedFile

from conversations.files import reading
from conversations.services import files
from tests.support.worker import in_background


def upload(user, name, data, **how):
    file = files.add(user, SimpleUploadedFile(name, data), **how)
    reading.attend()
    file.refresh_from_db()
    return file


@contextmanager
def reading_files():
    """For a request that waits for the worker. The test needs `transactional_db`."""
    ended = Event()

    def work():
        while not ended.wait(0.02):
            reading.attend()

    with in_background(work):
        try:
            yield
        finally:
            ended.set()
