"""Waiting for a reply to change, without holding a database connection meanwhile."""

import asyncio
import time
from collections.abc import AsyncIterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import NamedTuple

from asgiref.sync import sync_to_async
from django.contrib.sessions.models import Session
from django.db import connection
from django.db.models import Count, OuterRef, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from conversations.models import Message, ToolCall

TICK_SECONDS = 0.025
# Each is about twice what such a poll costs, so that polls leave time for other requests.
TICK_PER_REPLY = 0.001
PACE_PER_REPLY = 0.03
SLOWEST_PACE = 5.0
KEEP_ALIVE_SECONDS = 15.0


class Progress(NamedTuple):
    """An unfinished reply, with all that decides whether a page may be sent just its text."""

    revision: int
    content: str
    reasoning: str
    calls: int
    owners_password: str


@dataclass(eq=False)
class Waiter:
    reply_id: int
    seen: int
    until: float
    session_key: str = ""
    """Of a page that wants the reply's progress too."""
    is_stream: bool = False
    """It wants the progress, and its token was checked when it began."""
    progress: Progress | None = None
    revision: Future[int | None] = field(default_factory=Future)


class Revisions:
    """The revision of every unfinished reply: one query a tick, however many requests wait."""

    def __init__(self) -> None:
        self.by_reply: dict[int, int] = {}
        self._waiters: set[Waiter] = set()
        self._thread = ThreadPoolExecutor(max_workers=1)

    @property
    def others(self) -> int:
        """How many replies are being written beside any one."""
        return max(sum(revision > 0 for revision in self.by_reply.values()) - 1, 0)

    async def wait(self, waiter: Waiter) -> int | None:
        waiter.revision.set_running_or_notify_cancel()
        self._waiters.add(waiter)
        self._thread.submit(self._watch)
        try:
            return await asyncio.wrap_future(waiter.revision)
        finally:
            self._waiters.discard(waiter)

    def _watch(self) -> None:
        while self._waiters:
            time.sleep(min(TICK_SECONDS + self.others * TICK_PER_REPLY, SLOWEST_PACE))
            waiters = self._waiters.copy()
            try:
                self._tick(waiters)
            except Exception as error:  # Each request reports it as its own.
                for waiter in waiters & self._waiters:
                    self._waiters.discard(waiter)
                    waiter.revision.set_exception(error)
            finally:
                connection.close()

    def _tick(self, waiters: set[Waiter]) -> None:
        unfinished = Message.objects.unfinished().order_by()
        self.by_reply, now = dict(unfinished.values_list("pk", "revision")), time.monotonic()
        due = [w for w in waiters if self.by_reply.get(w.reply_id) != w.seen or now >= w.until]
        _add_progress([waiter for waiter in due if waiter.session_key or waiter.is_stream])
        for waiter in due:
            self._waiters.discard(waiter)
            waiter.revision.set_result(self.by_reply.get(waiter.reply_id))


def _add_progress(waiters: list[Waiter]) -> None:
    """Pages get it only while they are still logged in."""
    if not waiters:
        return
    keys = {waiter.session_key for waiter in waiters if waiter.session_key}
    sessions = Session.objects.filter(pk__in=keys, expire_date__gt=timezone.now())
    logged_in = set(sessions.values_list("pk", flat=True))
    calls = ToolCall.objects.filter(reply=OuterRef("pk")).order_by().values("reply")
    replies = Message.objects.unfinished().filter(
        pk__in={waiter.reply_id for waiter in waiters}, conversation__owner__is_active=True
    )
    rows = replies.order_by().values_list(
        *("pk", "revision", "content", "reasoning"),
        Coalesce(Subquery(calls.annotate(count=Count("pk")).values("count")), 0),
        "conversation__owner__password",
    )
    found = {pk: Progress(*row) for pk, *row in rows}
    for waiter in waiters:
        if waiter.is_stream or waiter.session_key in logged_in:
            waiter.progress = found.get(waiter.reply_id)


_revisions = Revisions()


@sync_to_async
def _let_go_of_the_database() -> None:
    connection.close()


def pace() -> float:
    """How long a page should go between whole turns, given how many replies are being written."""
    return min(_revisions.others * PACE_PER_REPLY, SLOWEST_PACE)


async def for_change(reply_id: int, seen: int, seconds: float) -> int | None:
    """Wait until a reply is past revision `seen`, or time is up.

    Returns its revision then, or None if it has finished or is gone.
    """
    began_at = time.monotonic()
    await _let_go_of_the_database()
    revision = await _revisions.wait(Waiter(reply_id, seen, began_at + seconds))
    while revision is not None and time.monotonic() < (end := began_at + min(pace(), seconds / 2)):
        revision = await _revisions.wait(Waiter(reply_id, revision, end))
    return revision


async def for_progress(
    reply_id: int, seen: int, seconds: float, session_key: str
) -> Progress | None:
    """As `for_change`. None also if that login has ended. The caller checks whose reply it is."""
    waiter = Waiter(reply_id, seen, time.monotonic() + seconds, session_key)
    await _revisions.wait(waiter)
    return waiter.progress


async def for_end(reply_id: int, silence: float) -> bool:
    """Wait until a reply has finished or is gone. False if it stood still for too long."""
    seen = -1
    while (revision := await for_change(reply_id, seen, silence)) is not None:
        if revision == seen:
            return False
        seen = revision
    return True


async def texts(reply_id: int, silence: float) -> AsyncIterator[str]:
    """A reply's whole text at each change, and now and then without one.

    It ends when the reply has finished, is gone or has stood still for too long. `outcome` tells.
    """
    await _let_go_of_the_database()
    seen, give_up_at = -1, time.monotonic() + silence
    while True:
        until = min(give_up_at, time.monotonic() + KEEP_ALIVE_SECONDS)
        waiter = Waiter(reply_id, seen, until, is_stream=True)
        await _revisions.wait(waiter)
        if waiter.progress is None:
            return
        if waiter.progress.revision != seen:
            seen, give_up_at = waiter.progress.revision, time.monotonic() + silence
        elif time.monotonic() >= give_up_at:
            return
        yield waiter.progress.content


@sync_to_async
def outcome(reply_id: int) -> Message | None:
    """A reply as it stands after a wait, with its prompt record."""
    try:
        return Message.objects.select_related("receipt").filter(pk=reply_id).first()
    finally:
        connection.close()
