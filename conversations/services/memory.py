"""A user's say in what is remembered: changing facts, forgetting, and deleting."""

from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction

from conversations import locks
from conversations.errors import Refused, TooFast
from conversations.memory.reading.filing import numbered
from conversations.memory.reading.subjects import filed_under
from conversations.memory.stored import facts
from conversations.models import Assistant, Fact, Profile, RateCounter
from conversations.text import storable


def add_fact(
    user: User, assistant: Assistant, subject: str, value: str, *, beside: bool = False
) -> Fact:
    """It replaces the fact about the same thing, unless it is to stand `beside` that."""
    known = facts.subjects(user.pk, assistant.pk)
    subject = filed_under(storable(subject), [] if beside else known)
    if beside and subject in known:
        subject = numbered(subject, known)
    subject = _acceptable("subject", subject, Fact.SUBJECT_LENGTH)
    value = _acceptable("value", value, Fact.VALUE_LENGTH)
    return facts.state(user.pk, assistant.pk, subject, value)


def fact_about(user: User, assistant: Assistant, subject: str) -> Fact | None:
    """The one that `add_fact` would replace."""
    subject = filed_under(storable(subject), facts.subjects(user.pk, assistant.pk))
    return Fact.objects.filter(owner=user, assistant=assistant, subject=subject).first()


def edit_fact(fact: Fact, value: str) -> Fact:
    value = _acceptable("value", value, Fact.VALUE_LENGTH)
    return facts.state(fact.owner_id, fact.assistant_id, fact.subject, value)


@transaction.atomic
def pin_fact(fact: Fact, pinned: bool) -> None:
    locks.on_user(fact.owner_id)
    fact.versions().update(pinned=pinned)
    fact.pinned = pinned


@transaction.atomic
def set_remembers(user: User, on: bool) -> None:
    locks.on_user(user.pk)
    Profile.objects.update_or_create(user=user, defaults={"remembers": on, "switched": True})


def count_request(user: User) -> None:
    """For the doors that a script can use. They have a count apart from messages."""
    limit = settings.ADVISOR_RATE_LIMIT
    if limit and (wait := RateCounter.spend(user.pk, "memory", limit, timedelta(minutes=1))):
        raise TooFast(
            f"Memory takes {limit:,} requests a minute. Try again in {wait} seconds.", wait
        )


def _acceptable(name: str, text: str, limit: int) -> str:
    text = " ".join(storable(text).split())
    if not text:
        raise Refused(f"The {name} is empty. Write a few words.")
    if len(text) > limit:
        raise Refused(
            f"The {name} has {len(text):,} characters, and the limit is {limit}. Shorten it."
        )
    return text
