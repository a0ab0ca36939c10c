"""Keeping a process's pool of PostgreSQL connections in step with the server.

Left alone, the pool makes every request wait out its timeout while the server is down, and
afterwards finds its dead connections one at a time, with a growing pause after each.
"""

import logging
import time
from threading import Thread
from typing import TYPE_CHECKING, Any

from django.db import connection

if TYPE_CHECKING:
    from psycopg_pool import ConnectionPool

logger = logging.getLogger(__name__)

LOOK_SECONDS = 0.5


def watch_database() -> None:
    if pool := getattr(connection, "pool", None):
        Thread(target=watch, args=[pool, connection.get_connection_params()], daemon=True).start()


def watch(pool: "ConnectionPool", parameters: dict[str, Any]) -> None:
    import psycopg  # Late, to spare each process on SQLite its memory.

    patience, is_down = pool.timeout, False
    while True:
        try:
            with psycopg.connect(**parameters, autocommit=True) as probe:
                if is_down:
                    logger.info("The database answers again.")
                    pool.timeout, is_down = patience, False
                    pool.open()
                    pool.check()
                while True:
                    probe.execute("SELECT 1")
                    time.sleep(LOOK_SECONDS)
        except psycopg.Error as error:
            if not is_down:
                logger.warning("The database does not answer: %s", error)
            pool.timeout, is_down = LOOK_SECONDS, True
            time.sleep(LOOK_SECONDS)
