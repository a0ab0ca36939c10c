"""Taking a version out of view with all that follows it, and bringing that back.

What was derived from those messages leaves its tables, so nothing can send it to a model. It waits
in an `Absence`, and returns under the ids that prompt records know it by.
Call these under the conversation's lock.
"""

import json
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain

from django.core import serializers
from django.db.models import F, Model, Q, Value
from django.db.models.functions import Coalesce
from django.utils import timezone

from conversations.models import Fact, Message, Passage, PromptRecord
from conversations.models.message import Absence, MessageQuerySet


def put_away(version: Message) -> MessageQuerySet:
    """Returns the messages that were current until now."""
    now, conversation = timezone.now(), version.conversation
    onward = conversation.messages.filter(turn__gte=version.turn)
    itself = onward.filter(pk=version.pk)
    itself.update(replaced_at=now, revision=F("revision") + 1)
    onward.in_view().after(version).update(
        set_aside_at=now,
        replaced_at=Coalesce("replaced_at", Value(now)),
        revision=F("revision") + 1,
    )
    left = onward.filter(replaced_at=now)

    facts, passages = Fact.objects.filter(source__in=left), Passage.objects.filter(message__in=left)
    summaries = conversation.summaries.filter(through_turn__gte=version.turn)
    memories: dict[int | None, list[Model]] = defaultdict(list)
    for fact in facts:
        memories[fact.source_id].append(fact)
    for passage in passages:
        memories[passage.message_id].append(passage)
    Absence.objects.bulk_create(
        Absence(
            message_id=pk,
            since=now,
            was_read=was_read,
            memories=_packed(memories[pk]),
            summaries=_packed(summaries) if pk == version.pk else "",
        )
        for pk, was_read in left.values_list("pk", "read_for_facts")
    )
    for rows in (facts, passages, summaries):
        rows.delete()
    return left


def bring_back(version: Message) -> None:
    """Its place must be free. What has no `Absence`, as after an import, is derived anew."""
    since = version.replaced_at
    assert since
    onward = version.conversation.messages.filter(turn__gte=version.turn)
    returning = onward.filter(Q(pk=version.pk) | Q(set_aside_at=since), replaced_at=since)
    absences = Absence.objects.filter(message__in=returning, until=None)
    _unpack(chain.from_iterable(absences.values_list("memories", "summaries")))
    unread = returning.exclude(pk__in=absences.filter(was_read=True).values("message"))
    unread.update(read_for_facts=False)
    absences.delete()

    records = PromptRecord.objects.filter(reply__conversation=version.conversation_id)
    if records.filter(created_at__gte=since).exists():
        now, ids = timezone.now(), returning.values_list("pk", flat=True)
        Absence.objects.bulk_create(Absence(message_id=pk, since=since, until=now) for pk in ids)
    returning.update(replaced_at=None, indexed=False, revision=F("revision") + 1)
    onward.filter(set_aside_at=since).update(set_aside_at=None)


def _packed(rows: Iterable[Model]) -> str:
    # Django's own JSON would round times to the millisecond.
    plain = serializers.serialize("python", rows)
    return json.dumps(plain, default=str, ensure_ascii=False) if plain else ""


def _unpack(texts: Iterable[str]) -> None:
    plain = chain.from_iterable(json.loads(text) for text in texts if text)
    tables: dict[type[Model], list[Model]] = defaultdict(list)
    for each in serializers.deserialize("python", plain, ignorenonexistent=True):
        tables[type(each.object)].append(each.object)
    for table, rows in tables.items():
        table._default_manager.bulk_create(rows)
