"""People's files in a backup: a ZIP beside the database's file, written if there are any."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import CommandError
from django.db import DatabaseError

from conversations.models import StoredFile, Upload


def beside(backup: Path) -> Path:
    return backup.with_name(f"{backup.name}.files.zip")


def names() -> set[str]:
    try:
        return set(StoredFile.objects.values_list("content", flat=True))
    except DatabaseError:  # The database is damaged, or older than files.
        return set()


def with_waiting_imports() -> set[str]:
    """Those are in storage too, and in no backup."""
    try:
        return names() | set(Upload.objects.exclude(name="").values_list("name", flat=True))
    except DatabaseError:
        return names()


def missing() -> set[str]:
    return {name for name in names() if not default_storage.exists(name)}


@contextmanager
def copied_beside(backup: Path) -> Iterator[None]:
    """Before the database is dumped and again after, as files come and go meanwhile."""
    with ZipFile(beside(backup), "w") as archive:
        _copy(archive)
        yield
        _copy(archive)
    if not archive.namelist():
        beside(backup).unlink()


def _copy(archive: ZipFile) -> None:
    for name in names() - set(archive.namelist()):
        with _storage(), suppress(FileNotFoundError), default_storage.open(name) as file:
            archive.writestr(name, file.read())


def check_beside(backup: Path) -> None:
    try:
        with suppress(FileNotFoundError), ZipFile(beside(backup)) as archive:
            if archive.testzip():
                raise BadZipFile
    except BadZipFile:
        raise CommandError(f"{beside(backup)} is damaged. Choose another backup.") from None


def restore_beside(backup: Path) -> None:
    """A file never changes, so one that storage still has is left there."""
    if not beside(backup).exists():
        return
    with ZipFile(beside(backup)) as archive, _storage():
        for name in archive.namelist():
            if not default_storage.exists(name):
                default_storage.save(name, ContentFile(archive.read(name)))


@contextmanager
def _storage() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Each kind of storage has errors of its own.
        raise CommandError(f"Nothing was changed, as files cannot be copied: {error}") from None
