"""Bringing what was staged into view. Call it in the transaction that ends the import."""

from uuid import UUID

from django.db import connections

from conversations.models import Calculation, Conversation, Fact, ImportJob, Message, Profile
from conversations.transfer.holding import Overtaken
from conversations.transfer.inserting import insert_rows
from conversations.transfer.merging import ROWS_PER_QUERY, shapes_now
from conversations.transfer.planning import Arrival, Plan


def publish(plan: Plan, job: ImportJob, stated: list[Fact]) -> None:
    user = plan.user
    if not plan.fact_ids <= set(user.facts.values_list("pk", flat=True)):
        raise Overtaken  # One was forgotten meanwhile, and a staged copy of its turn is not.
    additions = [arrival for arrival in plan.arrivals if arrival.stored]
    for start in range(0, len(additions), ROWS_PER_QUERY):
        _merge(additions[start : start + ROWS_PER_QUERY])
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
        if arrival.messages:
            latest = arrival.holder.last_active_at
            conversation.last_active_at = max(conversation.last_active_at, latest)
    Conversation.objects.bulk_update(stored, ["last_active_at"])
    _move([(pk, arrival.holder.pk) for pk, arrival in by_id.items()])
    Conversation.even_arriving.filter(pk__in=[each.holder.pk for each in arrivals]).delete()


def _move(pairs: list[tuple[UUID, UUID]]) -> None:
    """Give the messages and cards of each pair's second conversation to its first."""
    database, key = connections["default"], Conversation._meta.pk
    ids = [[key.get_db_prep_value(pk, database) for pk in pair] for pair in pairs]
    with database.cursor() as cursor:
        for table in (Message._meta.db_table, Calculation._meta.db_table):
            statement = f"UPDATE {table} SET conversation_id = %s WHERE conversation_id = %s"
            cursor.executemany(statement, ids)
