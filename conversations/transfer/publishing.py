"""Bringing what was staged into view. Call it in the transaction that ends the import."""

from conversations.models import Conversation, Fact, ImportJob, Profile
from conversations.transfer import bulk
from conversations.transfer.holding import Overtaken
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
    bulk.insert(Fact, [*stated, *plan.facts_by_hand])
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
    bulk.move([(pk, arrival.holder.pk) for pk, arrival in by_id.items()])
    Conversation.even_arriving.filter(pk__in=[each.holder.pk for each in arrivals]).delete()
