"""How many tokens a user may use in a day, and what happens when they have."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from math import ceil, inf

from django.conf import settings
from django.contrib.auth.models import User
from django.utils import dateformat, timezone

from conversations.errors import TooFast
from conversations.models import Message, Profile

from .models import DailyUse, today


@dataclass(frozen=True)
class Allowance:
    tokens: int
    """0 is no limit."""
    source: str


def of_each(user_ids: Collection[int]) -> dict[int, Allowance]:
    """The user's own, or else the largest of their groups', or else the default."""
    rows = User.objects.filter(pk__in=user_ids).values_list(
        "pk", "token_allowance__tokens", "groups__name", "groups__token_allowance__tokens"
    )
    offers = defaultdict(list)
    for user_id, own, group, of_group in rows:
        if own is not None:
            offers[user_id] = [Allowance(own, "Their own")]
        elif of_group is not None:
            offers[user_id].append(Allowance(of_group, f"Group {group}"))
    default = Allowance(settings.ADVISOR_DAILY_TOKENS, "The default")
    return {
        user_id: max(offers[user_id], key=lambda offer: offer.tokens or inf, default=default)
        for user_id in user_ids
    }


def tokens_of(user_id: int) -> int:
    return of_each([user_id])[user_id].tokens


def renewal() -> datetime:
    return datetime.combine(today() + timedelta(days=1), time.min, UTC)


def admit(user_id: int) -> None:
    if allowed := tokens_of(user_id):
        _left(user_id, allowed)


def has_room_for_another(user_id: int) -> bool:
    """A call is counted when it ends. Until then, each may yet take a whole context."""
    if not (allowed := tokens_of(user_id)):
        return True
    # Before the tokens are read, or a reply that ended in between would be in neither.
    under_way = Message.objects.filter(status=Message.Status.STREAMING).few_of(user_id).count()
    return bool(under_way * settings.ADVISOR_CONTEXT_TOKENS < _left(user_id, allowed))


def _left(user_id: int, allowed: int) -> int:
    """Refuses a user who has none left."""
    if (used := DailyUse.today_of(user_id)) < allowed:
        return allowed - used
    renews, zone = renewal(), Profile.of(user_id).zone
    local = renews.astimezone(zone)
    raise TooFast(
        f"You have used {used:,} tokens today, and your daily allowance is {allowed:,}. "
        f"It renews on {dateformat.format(local, 'j M')} at {local:%H:%M} ({zone}). "
        "Try again then, or ask an admin to raise it.",
        max(ceil((renews - timezone.now()).total_seconds()), 1),
    )
