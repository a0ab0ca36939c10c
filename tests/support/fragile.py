"""A model server and a cluster that can be broken on purpose."""

import signal
import socket
import sqlite3
import time
from contextlib import ExitStack, closing, contextmanager, suppress
from weakref import WeakSet

import psutil

from tests.support.cluster import Cluster
from tests.support.scripted import Handler, ScriptedModel
from tests.support.services import Postgres, Redis
from tests.support.waiting import eventually


class ColdHandler(Handler):
    def show(self, body):
        time.sleep(self.server.cold_seconds)
        super().show(body)


class FragileModel(ScriptedModel):
    def __init__(self):
        super().__init__()
        self.clients = WeakSet()
        self.RequestHandlerClass = ColdHandler

    def reset(self):
        super().reset()
        self.cold_seconds = 0

    def process_request(self, request, address):
        self.clients.add(request)
        super().process_request(request, address)

    def handle_error(self, request, address):
        """Requests are cut off on purpose."""

    @contextmanager
    def down(self):
        self.__exit__()
        for client in list(self.clients):
            with suppress(OSError):
                client.shutdown(socket.SHUT_RDWR)
        try:
            yield
        finally:
            self.socket = socket.create_server(self.server_address, backlog=self.request_queue_size)
            self.__enter__()


class FragileCluster(Cluster):
    """Its PostgreSQL and Redis, if it has them, are its own to stop."""

    def __init__(self, folder, on_postgres, **options):
        self.services = ExitStack()
        self.postgres = self.redis = None
        urls = {"DATABASE_URL": "", "REDIS_URL": ""}
        if on_postgres:
            self.postgres = self.services.enter_context(Postgres())
            self.redis = self.services.enter_context(Redis())
            urls = {"DATABASE_URL": self.postgres.url(), "REDIS_URL": self.redis.url()}
        super().__init__(folder, **urls, **options)

    def stop(self):
        super().stop()
        self.services.close()

    @contextmanager
    def broker_down(self):
        """It returns empty. The embedded one has no process, so it refuses tasks instead."""
        if self.redis:
            self.redis.stop()
        else:
            self._in_queue("""
                CREATE TRIGGER down BEFORE INSERT ON task BEGIN SELECT RAISE(FAIL, 'down'); END;
                DELETE FROM task;
            """)
        try:
            yield
        finally:
            if self.redis:
                self.redis.start()
            else:
                self._in_queue("DROP TRIGGER down")

    @contextmanager
    def database_down(self):
        self.postgres.stop()
        try:
            yield
        finally:
            self.postgres.start()

    @contextmanager
    def paused(self, part):
        with ExitStack() as locks:
            # A process that froze in the middle of a write would keep SQLite's only lock.
            for name in [] if self.postgres else ["advisor", "queue"]:
                locks.enter_context(self._sqlite(name)).execute("BEGIN IMMEDIATE")
            part.signal(signal.SIGSTOP)
            eventually(lambda: psutil.Process(part.process.pid).status() == psutil.STATUS_STOPPED)
        try:
            yield
        finally:
            part.signal(signal.SIGCONT)

    def _in_queue(self, script):
        with self._sqlite("queue") as queue:
            queue.executescript(script)

    def _sqlite(self, name):
        return closing(sqlite3.connect(self.folder / "data" / f"{name}.sqlite3", timeout=30))
