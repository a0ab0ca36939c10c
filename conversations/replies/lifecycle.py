"""Every change of a reply's status, and the replies that this process is writing.

A reply goes from queued to streaming, and then to done, stopped or failed.
Each change is a conditional UPDATE. So a task that is delivered twice finds nothing to take, and
a worker whose reply was stopped, deleted or given up on cannot write to it.
"""

from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from threading import Lock
from typing import Any

from django.conf import settings
from django.db import connection, transaction
from django.db.models import Exists, F, Max, Min, OuterRef, Q
from django.db.models.functions import Coalesce
from django.utils import timezone

from conversations.errors import Refused
from conversations.inference import slots
from conversations.memory.stored import share
from conversations.models import Lease, Message
from conversations.models.message import MessageQuerySet, displaced_by
from conversations.replies import spending
from conversations.seam import features

Status = Message.Status

LEASE: timedelta = settings.ADVISOR_LEASE
INTERRUPTED = "The reply was interrupted because its worker stopped. Retry for a whole one."
REFUSED = "refused"
"""The error code of a reply that a feature did not let begin."""


class LeaseLost(Exception):
    """The reply is no longer this worker's to write."""


def enqueue(question: Message, request_key: str = "") -> Message:
    return question.conversation.messages.create(
        turn=question.turn,
        role=Message.Role.ASSISTANT,
        status=Status.QUEUED,
        request_key=request_key,
        recallable=question.recallable,
        queue_round=_next_round(question.conversation.owner_id),
    )


def _next_round(owner_id: int) -> int:
    """The round after the one being served, or after the last that this user is already in."""
    rounds = Message.objects.unfinished().aggregate(
        served=Coalesce(
            Min("queue_round", filter=Q(status=Status.QUEUED)), Max("queue_round", default=0)
        ),
        own=Max("queue_round", filter=Q(conversation__owner=owner_id), default=0),
    )
    return int(max(rounds.values())) + 1


def ready() -> MessageQuerySet:
    """Queued replies that no other reply in their conversation must finish before."""
    ahead = Message.objects.filter(conversation=OuterRef("conversation")).filter(
        Q(status=Status.STREAMING) | Q(status=Status.QUEUED, turn__lt=OuterRef("turn"))
    )
    return Message.objects.filter(~Exists(ahead), status=Status.QUEUED).order_by(
        "queue_round", "id"
    )


def free_calls() -> int:
    taken = Message.objects.filter(status=Status.STREAMING).count()
    return max(slots.calls() - taken - share.is_taken(), 0)


def take_next() -> Message | None:
    passed_over: set[int] = set()
    while True:
        with transaction.atomic():
            if (reply := _first_in_line(passed_over)) is None:
                return None
            queued = Message.objects.filter(pk=reply.pk, status=Status.QUEUED)
            try:
                if not all(each.may_begin(reply.conversation.owner_id) for each in features()):
                    passed_over.add(reply.conversation.owner_id)
                elif _change(queued, status=Status.STREAMING, heartbeat_at=timezone.now()):
                    return reply
            except Refused as refusal:
                _end(queued, Status.FAILED, error_code=REFUSED, error=str(refusal))


def _first_in_line(passed_over: set[int]) -> Message | None:
    # One worker at a time, or two could each count the same model call as free.
    Lease.objects.select_for_update().get_or_create(name="claim")  # As older workers name it.
    if not free_calls():
        return None
    others = ready().exclude(conversation__owner__in=passed_over)
    return others.select_related("conversation__assistant").first()


def write(reply: Message, **fields: Any) -> None:
    """Renew the lease on a reply, and save any fields given."""
    held = Message.objects.filter(pk=reply.pk, status=Status.STREAMING)
    if fields:
        fields["revision"] = F("revision") + 1
    if not held.update(heartbeat_at=timezone.now(), **fields):
        raise LeaseLost


@transaction.atomic
def write_texts(texts: dict[int, tuple[str, str]]) -> set[int]:
    """Save the content and reasoning of many replies, but for those that are lost or locked."""
    held = Message.objects.filter(pk__in=texts, status=Status.STREAMING).order_by()
    ids = set(held.select_for_update(no_key=True, skip_locked=True).values_list("pk", flat=True))
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    with connection.cursor() as cursor:
        # `bulk_update` would take longer to build its statement than each reply to save its own.
        cursor.executemany(
            "UPDATE conversations_message SET content = %s, reasoning = %s, heartbeat_at = %s, "
            "revision = revision + 1 WHERE id = %s",
            [(*texts[pk], now, pk) for pk in ids],
        )
    return ids


def finish(reply: Message, *, cut_short: bool) -> None:
    write(reply, status=Status.DONE, cut_short=cut_short)
    _announce(reply, Status.DONE)


@transaction.atomic
def fail(reply: Message, code: str, error: str) -> None:
    write(reply, status=Status.FAILED, error_code=code, error=error)
    _fall_back(reply)
    _announce(reply, Status.FAILED, code)


def stop(replies: MessageQuerySet) -> None:
    _end(replies.unfinished(), Status.STOPPED)


def fail_abandoned() -> int:
    """Give up on the replies whose worker has shown no sign of life."""
    abandoned = Message.objects.filter(
        status=Status.STREAMING, heartbeat_at__lt=timezone.now() - LEASE
    )
    return _end(abandoned, Status.FAILED, error_code=spending.INTERRUPTED, error=INTERRUPTED)


@transaction.atomic
def _end(replies: MessageQuerySet, status: str, **fields: str) -> int:
    ended = [
        reply
        for reply in replies.all()
        if _change(replies.filter(pk=reply.pk), status=status, **fields)
    ]
    for reply in ended:
        _fall_back(reply)
        _announce(reply, status, fields.get("error_code", ""))
    return len(ended)


def _announce(reply: Message, status: str, error_code: str = "") -> None:
    def tell() -> None:
        if error_code == spending.INTERRUPTED:
            spending.count_interrupted(reply.pk)
        for feature in features():
            feature.ended(status, error_code)

    # Afterwards, so that a count which all replies share is never locked along with a reply.
    transaction.on_commit(tell, robust=True)


def _fall_back(reply: Message) -> None:
    """A Regenerate that comes to nothing gives way to the reply that it was to replace."""
    turn = Message.objects.filter(conversation=reply.conversation_id, turn=reply.turn)
    useless = turn.current().filter(Q(status=Status.FAILED) | Q(content=""), pk=reply.pk)
    earlier = displaced_by(reply)
    if earlier and _change(useless, replaced_at=timezone.now()):
        _change(turn.filter(pk=earlier.pk), replaced_at=None, indexed=False)


def _change(replies: MessageQuerySet, **fields: Any) -> int:
    return replies.update(revision=F("revision") + 1, **fields)


def share_connection() -> None:
    """Call it before waiting for anything but the database."""
    if getattr(connection, "pool", None) and not connection.in_atomic_block:
        connection.close()


class RepliesInProgress:
    def __init__(self) -> None:
        self.replies: set[Message] = set()
        self._is_open = True
        self._taking = Lock()

    def work(self, answer: Callable[[Message], None]) -> None:
        while reply := self._take():
            try:
                with suppress(LeaseLost):
                    answer(reply)
            finally:
                self.replies.discard(reply)

    def close(self) -> None:
        """Take nothing more."""
        self._is_open = False

    @property
    def is_busy(self) -> bool:
        return self._taking.locked() or bool(self.replies)

    def renew_leases(self) -> None:
        """A reply cannot renew its own while it waits for a model to load or to embed."""
        for reply in self.replies.copy():
            with suppress(LeaseLost):
                write(reply)

    def interrupt(self) -> None:
        with self._taking:
            replies = self.replies.copy()
        for reply in replies:
            with suppress(LeaseLost):
                fail(reply, spending.INTERRUPTED, INTERRUPTED)

    def _take(self) -> Message | None:
        share_connection()  # Whoever has the lock may be waiting for one.
        with self._taking:
            reply = take_next() if self._is_open else None
            if reply:
                self.replies.add(reply)
            return reply


in_progress = RepliesInProgress()
