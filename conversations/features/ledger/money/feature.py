from collections.abc import AsyncIterator, Iterator

from django.contrib.auth.models import User
from django.template.defaultfilters import pluralize

from conversations.erasure.repeats import Repeat, Search
from conversations.finance.standing import Standing
from conversations.seam import Feature

from .export import PlanEntry
from .models import Plan
from .position import Position

SLOTS = ["places", "home", "projection"]


class Money(Feature):
    urls = "conversations.features.ledger.money.pages"
    slots = {name: f"ledger/money/slots.html#{name}" for name in SLOTS}

    def standing(self, owner_id: int, *, with_facts: bool) -> Standing:
        return Position(owner_id, with_facts=with_facts).standing

    def export(self, user: User) -> dict[str, AsyncIterator[PlanEntry]]:
        plans = user.plans.prefetch_related("accounts")
        return {"plans": (PlanEntry.of_plan(plan) async for plan in plans)}

    def repeats(self, search: Search) -> Iterator[Repeat]:
        owned = Plan.objects.filter(owner=search.owner, created_at__gte=search.since)
        ids = [p.pk for p in owned if search.holds(f"{p.name}\n{p.outcome}\n{p.given}")]
        if ids:
            yield Repeat(
                f"{len(ids)} saved plan{pluralize(ids, ' is,s are')} removed.",
                forget=owned.filter(pk__in=ids).delete,
            )


FEATURE = Money()
