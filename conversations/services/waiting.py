"""Waiting for a reply to change, without holding a database connection meanwhile."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor

from asgiref.sync import sync_to_async
from django.db import connection

from conversations.models import Message

TICK_SECONDS = 0.025
# About twice what a poll costs, so that polls leave half of a process to other requests.
PACE_PER_REPLY = 0.03
SLOWEST_PACE = 5.0


class Revisions:
    """The revision of every unfinished reply: one query a tick, however many requests wait."""

    def __init__(self) -> None:
        self.by_reply: dict[int, int] = {}
        self.read_at = self.asked_at = 0.0
        self._read = sync_to_async(
            self._query, thread_sensitive=False, executor=ThreadPoolExecutor(max_workers=1)
        )

    async def refresh(self) -> None:
        if time.monotonic() - self.asked_at >= TICK_SECONDS:
            self.asked_at = time.monotonic()
            await self._read()

    def _query(self) -> None:
        began_at = time.monotonic()
        try:
            unfinished = Message.objects.unfinished().order_by()
            self.by_reply = dict(unfinished.values_list("pk", "revision"))
            self.read_at = began_at
        finally:
            connection.close()


_revisions = Revisions()


def pace() -> float:
    """How long a page should go between updates, given how many replies are being written."""
    written = sum(revision > 0 for revision in _revisions.by_reply.values())
    return min(max(written - 1, 0) * PACE_PER_REPLY, SLOWEST_PACE)


async def for_change(reply_id: int, seen: int, seconds: float) -> int | None:
    """Wait until a reply is past revision `seen`, or time is up.

    Returns its revision then, or None if it has finished or is gone.
    """
    began_at = time.monotonic()
    await sync_to_async(lambda: connection.close())()
    while (waited := time.monotonic() - began_at) < seconds:
        await asyncio.sleep(TICK_SECONDS * (1 + len(_revisions.by_reply) // 20))
        await _revisions.refresh()
        revision = _revisions.by_reply.get(reply_id)
        has_changed = revision is None or (revision > seen and waited >= min(pace(), seconds / 2))
        if _revisions.read_at > began_at and has_changed:
            return revision
    return seen


async def for_end(reply_id: int, silence: float) -> bool:
    """Wait until a reply has finished or is gone. False if it stood still for too long."""
    seen = -1
    while (revision := await for_change(reply_id, seen, silence)) is not None:
        if revision == seen:
            return False
        seen = revision
    return True
