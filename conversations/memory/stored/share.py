"""Chores' share of a model that is never idle: one call, for a third of the time at most."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from uuid import uuid4

from django.utils import timezone

from conversations.inference import slots
from conversations.models import Lease, Message

CHORES = "chores"
# Its holder is that of CHORES while the share is taken, so it ends with a worker that dies.
# Afterwards it runs until the share may be taken again.
SHARE = "chores' share"
REST_PER_SECOND = 2
LOOK_SECONDS = 0.1


def is_taken() -> bool:
    working = Lease.objects.filter(name=CHORES, until__gt=timezone.now())
    return Lease.objects.filter(name=SHARE, holder__in=working.values("holder")).exists()


def is_used_up() -> bool:
    return Lease.objects.filter(name=SHARE, until__gt=timezone.now()).exists()


@contextmanager
def taken(lease: Lease) -> Iterator[None]:
    """Begins as soon as a model call is free, and no reply starts on that call until it ends."""
    Lease.objects.update_or_create(name=SHARE, defaults={"holder": lease.holder})
    writing = Message.objects.filter(status=Message.Status.STREAMING)
    while writing.count() >= slots.calls() and lease.renew():
        time.sleep(LOOK_SECONDS)
    began_at = timezone.now()
    try:
        yield
    finally:
        until = timezone.now() + (timezone.now() - began_at) * REST_PER_SECOND
        Lease.objects.filter(name=SHARE).update(holder=uuid4(), until=until)
