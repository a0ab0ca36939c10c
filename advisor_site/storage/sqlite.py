"""Backups of SQLite, which are SQLite databases themselves."""

import sqlite3
from contextlib import closing
from pathlib import Path

from django.core.management import CommandError
from django.db import connection

SIGNATURE = b"SQLite format 3\0"


def dump(path: Path) -> None:
    connection.ensure_connection()
    with closing(sqlite3.connect(path)) as copy:
        with connection.wrap_database_errors:
            connection.connection.backup(copy)
        copy.execute("PRAGMA journal_mode = DELETE")  # So that it stays one file when read.


def migrations_in(path: Path) -> set[tuple[str, str]]:
    try:
        with _reading(path) as backup:
            if backup.execute("PRAGMA integrity_check").fetchone() != ("ok",):
                raise sqlite3.DatabaseError("it is damaged")
            # SQLite reads the missing end of a page as zeros, which can pass that check.
            if path.stat().st_size % backup.execute("PRAGMA page_size").fetchone()[0]:
                raise sqlite3.DatabaseError("it is cut short")
            return set(backup.execute("SELECT app, name FROM django_migrations"))
    except sqlite3.DatabaseError as error:
        raise CommandError(f"{path} is not a usable backup: {error}. Choose another.") from None


def load(path: Path) -> None:
    live = connection.settings_dict["NAME"]
    if Path(live).exists() and path.samefile(live):
        raise CommandError(f"{path} is the database itself. Name a backup of it.")
    try:
        with _reading(path) as backup, closing(sqlite3.connect(live)) as database:
            backup.backup(database)
    except sqlite3.DatabaseError as error:
        raise CommandError(
            f"{live} cannot be written: {error}. If it is damaged, move it and its -wal and -shm "
            "files elsewhere, and try again."
        ) from None


def _reading(path: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True))
