"""Storing facts. A value is never overwritten: the newest row of a subject is the current one."""

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from conversations.models import Fact, Message


def lock(owner_id: int) -> bool:
    """Put changes to a user's memory in order. Take it before any conversation's lock."""
    return bool(User.objects.filter(pk=owner_id).select_for_update(no_key=True).values("pk"))


def subjects(owner_id: int, assistant_id: int) -> list[str]:
    """The most recently stated first."""
    facts = Fact.objects.filter(owner=owner_id, assistant=assistant_id)
    return list(dict.fromkeys(facts.values_list("subject", flat=True)))


@transaction.atomic
def state(
    owner_id: int,
    assistant_id: int,
    subject: str,
    value: str,
    *,
    source: Message | None = None,
    quote: str = "",
) -> Fact:
    lock(owner_id)
    fact = Fact(
        owner_id=owner_id,
        assistant_id=assistant_id,
        subject=subject,
        value=value,
        quote=quote,
        source=source,
        stated_at=source.created_at if source else timezone.now(),
    )
    if previous := fact.versions().first():
        fact.pinned = previous.pinned
        if source is None:  # It must win even over an imported date in the future.
            fact.stated_at = max(fact.stated_at, previous.stated_at)
    fact.save()
    return fact
