"""There may be many more replies under way than connections in the pool."""

from django.db import connection


def share_connection() -> None:
    """Call it before waiting for anything but the database."""
    if getattr(connection, "pool", None) and not connection.in_atomic_block:
        connection.close()
