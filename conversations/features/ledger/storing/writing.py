"""Long writes as many short transactions."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from django.db import connection, models, transaction

from conversations import locks

from ..models import Statement

T = TypeVar("T")

ROWS_PER_BATCH = 1000


class Outdated(Exception):
    """What a write was planned on has changed."""


@contextmanager
def turn(owner_id: int) -> Iterator[None]:
    """A transaction under the user's lock. On SQLite, others then get as long for theirs."""
    with transaction.atomic():
        locks.on_user(owner_id)
        began = time.monotonic()
        yield
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        time.sleep(min(time.monotonic() - began, locks.PAUSE_SECONDS))


def batches(items: Sequence[T]) -> Iterator[Sequence[T]]:
    for start in range(0, len(items), ROWS_PER_BATCH):
        yield items[start : start + ROWS_PER_BATCH]


def shown_statements(owner_id: int) -> set[int]:
    return set(Statement.objects.filter(owner=owner_id).values_list("pk", flat=True))


def insert(table: type[models.Model], rows: Sequence[dict[str, Any]]) -> None:
    """By column name. `bulk_create` would hold the lock several times as long."""
    quote, columns = connection.ops.quote_name, list(rows[0])
    names, places = ", ".join(map(quote, columns)), ", ".join(["%s"] * len(columns))
    with connection.cursor() as cursor:
        cursor.executemany(
            f"INSERT INTO {quote(table._meta.db_table)} ({names}) VALUES ({places})",
            [tuple(row.values()) for row in rows],
        )
