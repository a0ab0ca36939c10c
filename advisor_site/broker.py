"""The embedded broker: a kombu transport on a SQLite file of its own.

kombu's filesystem transport can lose a message, and its SQLAlchemy transport never deletes one.
"""

import sqlite3
import threading
from functools import cached_property
from queue import Empty
from typing import Any

from django.conf import settings
from kombu.transport import virtual
from kombu.utils import json

# Tasks only wake workers, so the oldest can go when nobody has been consuming them.
MAX_WAITING_TASKS = 10_000


class Channel(virtual.Channel):
    _lock = threading.Lock()

    @cached_property
    def _database(self) -> sqlite3.Connection:
        path = settings.ADVISOR_DATA_DIR / "queue.sqlite3"
        database = sqlite3.connect(path, timeout=10, isolation_level=None, check_same_thread=False)
        database.executescript("""
            PRAGMA journal_mode = WAL;
            PRAGMA synchronous = NORMAL;
            CREATE TABLE IF NOT EXISTS task (id INTEGER PRIMARY KEY, queue TEXT, body TEXT);
        """)
        return database

    def _run(self, sql: str, *parameters: object) -> list[Any]:
        with self._lock:
            return self._database.execute(sql, parameters).fetchall()

    def _put(self, queue: str, message: dict[str, Any], **kwargs: Any) -> None:
        self._run("INSERT INTO task (queue, body) VALUES (?, ?)", queue, json.dumps(message))
        self._run("DELETE FROM task WHERE id <= last_insert_rowid() - ?", MAX_WAITING_TASKS)

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        # Looking first keeps an idle worker from taking the write lock on every poll.
        oldest = "SELECT id FROM task WHERE queue = ? ORDER BY id LIMIT 1"
        if self._run(oldest, queue):
            for (body,) in self._run(
                f"DELETE FROM task WHERE id = ({oldest}) RETURNING body", queue
            ):
                return json.loads(body)
        raise Empty

    def _size(self, queue: str) -> int:
        return int(self._run("SELECT count(*) FROM task WHERE queue = ?", queue)[0][0])

    def _purge(self, queue: str) -> int:
        return len(self._run("DELETE FROM task WHERE queue = ? RETURNING id", queue))


class Transport(virtual.Transport):
    Channel = Channel
    driver_type = driver_name = "sqlite"
    polling_interval = 0.01
    connection_errors = (*virtual.Transport.connection_errors, sqlite3.DatabaseError)
