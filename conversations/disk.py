"""Telling a full disk from other failures."""

import errno
import sqlite3

POSTGRES_DISK_FULL = "53100"


def is_full(error: BaseException | None) -> bool:
    """Also if the error only followed from that one, as a failed rollback does."""
    if error is None:
        return False
    return (
        getattr(error, "errno", None) in {errno.ENOSPC, errno.EDQUOT}
        or getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
        or getattr(error, "sqlstate", None) == POSTGRES_DISK_FULL
        or is_full(error.__cause__ or error.__context__)
    )
