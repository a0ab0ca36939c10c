"""Requests that cannot be met, and telling a full disk from other failures."""

import errno
import sqlite3
from collections.abc import Mapping

POSTGRES_DISK_FULL = "53100"


class Refused(Exception):
    """A request that cannot be met. Its text gives the user the cause and the remedy."""

    status = 422
    headers: Mapping[str, str] = {}


class Expired(Refused):
    status = 401


class Forbidden(Refused):
    status = 403


class Conflict(Refused):
    status = 409


class TooLarge(Refused):
    status = 413


class DiskFull(Refused):
    status = 507


class TooFast(Refused):
    status = 429

    def __init__(self, text: str, seconds: int) -> None:
        super().__init__(text)
        self.headers = {"Retry-After": str(seconds)}


def disk_is_full(error: BaseException | None) -> bool:
    """Also if the error only followed from that one, as a failed rollback does."""
    if error is None:
        return False
    return (
        getattr(error, "errno", None) in {errno.ENOSPC, errno.EDQUOT}
        or getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
        or getattr(error, "sqlstate", None) == POSTGRES_DISK_FULL
        or disk_is_full(error.__cause__ or error.__context__)
    )
