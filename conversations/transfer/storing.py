"""Storing a plan's rows out of sight in short transactions, then bringing them into view."""

import errno
import pickle
import shutil
from collections.abc import Callable, Iterator, Sequence
from typing import IO
from uuid import UUID

from django.conf import settings
from django.db import connection, connections, models

from conversations.holding import Hold, Overtaken
from conversations.models import Card, Conversation, Fact, ImportJob, Message, Profile, ToolCall
from conversations.transfer.format import CARDS, MessageEntry
from conversations.transfer.merging import ROWS_PER_QUERY, shapes_now
from conversations.transfer.planning import Arrival, Plan

ROWS_PER_BATCH = 2000
CHARACTERS_PER_BATCH = 1_000_000
SPARE_BYTES = 16 * 2**20


class Spool:
    """Arrivals that wait in a temporary file of our own, until all of an export is known good."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._count = file, 0
        self.rows = 0

    def add(self, arrival: Arrival) -> None:
        pickle.dump(arrival, self._file)
        self._count += 1
        self.rows += 1 + len(arrival.messages)

    def __iter__(self) -> Iterator[Arrival]:
        self._file.seek(0)
        return (pickle.load(self._file) for _ in range(self._count))


def stage(arrivals: Spool, hold: Hold, percent: Callable[[float], int]) -> list[Fact]:
    """Returns the facts that the messages state. Those are not stored yet, as nothing hides one."""
    stage = Stage(hold, arrivals.rows, percent)
    for arrival in arrivals:
        stage.add(arrival)
    stage.flush()
    return stage.facts


class Stage:
    def __init__(self, hold: Hold, total: int, percent: Callable[[float], int]) -> None:
        self.hold, self.total, self._percent = hold, total, percent
        self.facts: list[Fact] = []
        self._done = self._last_id = 0
        self._empty()

    def _empty(self) -> None:
        self._conversations: list[Conversation] = []
        self._messages: list[Message] = []
        self._calls: list[ToolCall] = []
        self._cards: list[Card] = []
        self._stated: list[tuple[Fact, Message]] = []
        self._characters = 0

    def add(self, arrival: Arrival) -> None:
        holder = arrival.holder
        holder.arriving_with = self.hold.job
        self._conversations.append(holder)
        self._cards += [c.table(conversation=holder, **c.columns()) for c in arrival.cards]
        self._flush_if_full()
        for entry in arrival.messages:
            self._add_message(entry, holder)
            self._flush_if_full()

    def _add_message(self, entry: MessageEntry, holder: Conversation) -> None:
        # Marked as read, or a large file would keep the chat model busy for hours.
        message = Message(
            conversation_id=holder.pk, read_for_facts=True, **entry.columns("facts", "calls")
        )
        self._messages.append(message)
        self._characters += len(entry.content) + len(entry.reasoning)
        for fact in entry.facts:
            whose = {"owner_id": holder.owner_id, "assistant_id": holder.assistant_id}
            self._stated.append((Fact(**whose, **fact.columns("assistant")), message))
        for call in entry.calls:
            self._calls.append(row := ToolCall(reply=message, **call.columns(*CARDS)))
            self._characters += len(call.result)
            for card in call.cards():
                self._cards.append(card.table(conversation=holder, call=row, **card.columns()))

    def _flush_if_full(self) -> None:
        rows = len(self._conversations) + len(self._messages) + len(self._calls) + len(self._cards)
        if rows >= ROWS_PER_BATCH or self._characters >= CHARACTERS_PER_BATCH:
            _leave_room()
            self.flush()

    def flush(self) -> None:
        self._done += len(self._conversations) + len(self._messages)
        with self.hold.writing(percent=self._percent(self._done / max(self.total, 1))):
            Conversation.objects.bulk_create(self._conversations)
            insert(self._messages)
            self._learn_ids()
            ToolCall.objects.bulk_create(self._calls)
            for table in (kind.table for kind in CARDS.values()):
                table.objects.bulk_create(card for card in self._cards if isinstance(card, table))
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


def publish(plan: Plan, job: ImportJob, stated: list[Fact]) -> None:
    user = plan.user
    if not plan.fact_ids <= set(user.facts.values_list("pk", flat=True)):
        raise Overtaken  # One was forgotten meanwhile, and a staged copy of its turn is not.
    for start in range(0, len(plan.additions), ROWS_PER_QUERY):
        _merge(plan.additions[start : start + ROWS_PER_QUERY])
    Conversation.even_arriving.filter(arriving_with=job).update(arriving_with=None)
    insert_rows(Fact, [*stated, *plan.facts_by_hand])
    if not plan.remembers and not Profile.of(user.pk).switched:
        Profile.objects.update_or_create(user=user, defaults={"remembers": False})


def _merge(arrivals: list[Arrival]) -> None:
    by_id = {arrival.stored: arrival for arrival in arrivals if arrival.stored}
    stored = list(Conversation.objects.filter(pk__in=by_id).select_for_update())
    if shapes_now(list(by_id)) != {pk: arrival.shape for pk, arrival in by_id.items()}:
        raise Overtaken
    for conversation in stored:
        arrival = by_id[conversation.pk]
        arrival.changes.retire(conversation)
        conversation.last_active_at = max(
            conversation.last_active_at, arrival.holder.last_active_at
        )
    Conversation.objects.bulk_update(stored, ["last_active_at"])
    _move([(pk, arrival.holder.pk) for pk, arrival in by_id.items()])
    Conversation.even_arriving.filter(pk__in=[each.holder.pk for each in arrivals]).delete()


def _move(pairs: list[tuple[UUID, UUID]]) -> None:
    """Give the messages and cards of each pair's second conversation to its first."""
    database, key = connections["default"], Conversation._meta.pk
    ids = [[key.get_db_prep_value(pk, database) for pk in pair] for pair in pairs]
    with database.cursor() as cursor:
        for table in [Message._meta.db_table, *(c.table._meta.db_table for c in CARDS.values())]:
            statement = f"UPDATE {table} SET conversation_id = %s WHERE conversation_id = %s"
            cursor.executemany(statement, ids)


def fields_of(model: type[models.Model]) -> list[models.Field]:
    return [field for field in model._meta.concrete_fields if not field.primary_key]


FIELDS = fields_of(Message)  # For programs that insert messages with SQL of their own.


def insert(messages: list[Message]) -> None:
    insert_rows(Message, messages)


def insert_rows(model: type[models.Model], rows: Sequence[models.Model]) -> None:
    """As `bulk_create`, without its work on each plain value. The rows are not given ids."""
    database, fields, columns = connections["default"], fields_of(model), []
    for field in fields:
        values = [getattr(row, field.attname) for row in rows]
        if not isinstance(field, models.CharField | models.TextField | models.BooleanField):
            prepared = {value: field.get_db_prep_save(value, database) for value in set(values)}
            values = [prepared[value] for value in values]
        columns.append(values)
    names = ", ".join(f'"{field.column}"' for field in fields)
    slots = ", ".join(["%s"] * len(fields))
    with database.cursor() as cursor:
        cursor.executemany(
            f"INSERT INTO {model._meta.db_table} ({names}) VALUES ({slots})",
            list(zip(*columns, strict=True)),
        )
