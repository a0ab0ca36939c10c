"""Storing a plan's rows out of sight, in short transactions."""

import errno
import shutil

from django.conf import settings
from django.db import connection

from conversations.models import Calculation, Conversation, Fact, Message, ToolCall
from conversations.transfer.format import MessageEntry
from conversations.transfer.holding import Hold
from conversations.transfer.inserting import insert
from conversations.transfer.planning import Arrival, Plan

ROWS_PER_BATCH = 2000
CHARACTERS_PER_BATCH = 1_000_000
SPARE_BYTES = 16 * 2**20


def stage(plan: Plan, hold: Hold) -> list[Fact]:
    """Returns the facts that the messages state. Those are not stored yet, as nothing hides one."""
    stage = Stage(hold, sum(1 + len(arrival.messages) for arrival in plan.arrivals))
    for arrival in plan.arrivals:
        stage.add(arrival)
    stage.flush()
    return stage.facts


class Stage:
    def __init__(self, hold: Hold, total: int) -> None:
        self.hold, self.total = hold, total
        self.facts: list[Fact] = []
        self._done = self._last_id = 0
        self._empty()

    def _empty(self) -> None:
        self._conversations: list[Conversation] = []
        self._messages: list[Message] = []
        self._calls: list[ToolCall] = []
        self._cards: list[Calculation] = []
        self._stated: list[tuple[Fact, Message]] = []
        self._characters = 0

    def add(self, arrival: Arrival) -> None:
        holder = arrival.holder
        holder.arriving_with = self.hold.job
        self._conversations.append(holder)
        self._cards += [Calculation(conversation=holder, **c.columns()) for c in arrival.cards]
        self._flush_if_full()
        for entry in arrival.messages:
            self._add_message(entry, holder)
            self._flush_if_full()

    def _add_message(self, entry: MessageEntry, holder: Conversation) -> None:
        # Marked as mined, or a large file would keep the chat model busy for hours.
        message = Message(conversation_id=holder.pk, mined=True, **entry.columns("facts", "calls"))
        self._messages.append(message)
        self._characters += len(entry.content) + len(entry.reasoning)
        for fact in entry.facts:
            whose = {"owner_id": holder.owner_id, "assistant_id": holder.assistant_id}
            self._stated.append((Fact(**whose, **fact.columns("assistant")), message))
        for call in entry.calls:
            self._calls.append(row := ToolCall(reply=message, **call.columns("calculation")))
            self._characters += len(call.result)
            if card := call.calculation:
                self._cards.append(Calculation(conversation=holder, call=row, **card.columns()))

    def _flush_if_full(self) -> None:
        rows = len(self._conversations) + len(self._messages) + len(self._calls) + len(self._cards)
        if rows >= ROWS_PER_BATCH or self._characters >= CHARACTERS_PER_BATCH:
            _leave_room()
            self.flush()

    def flush(self) -> None:
        self._done += len(self._conversations) + len(self._messages)
        with self.hold.writing(percent=100 * self._done // max(self.total, 1)):
            Conversation.objects.bulk_create(self._conversations)
            insert(self._messages)
            self._learn_ids()
            ToolCall.objects.bulk_create(self._calls)
            Calculation.objects.bulk_create(self._cards)
        for fact, source in self._stated:
            fact.source_id = source.pk
            self.facts.append(fact)
        self._empty()

    def _learn_ids(self) -> None:
        """They rise in the order of insertion, and nothing else writes to these conversations."""
        holders = {message.conversation_id for message in self._messages}
        new = Message.objects.filter(conversation__in=holders, pk__gt=self._last_id)
        ids = sorted(new.order_by().values_list("pk", flat=True))
        for message, pk in zip(self._messages, ids, strict=True):
            message.pk = self._last_id = pk


def _leave_room() -> None:
    """On a disk with nothing left, nobody could chat, and even deleting would fail."""
    is_ours = connection.vendor == "sqlite"
    if is_ours and shutil.disk_usage(settings.ADVISOR_DATA_DIR).free < SPARE_BYTES:
        raise OSError(errno.ENOSPC, "The disk is nearly full")
