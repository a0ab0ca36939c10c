"""Deleting one message, with all that came of it."""

from celery import signature
from django.db import transaction
from django.db.models import F
from django.http import Http404

from conversations import locks
from conversations.erasure import derived
from conversations.models import Fact, Message
from conversations.models.message import MessageQuerySet, turn_of
from conversations.replies import lifecycle
from conversations.waking import wake


def current_without(messages: MessageQuerySet) -> list[Fact]:
    """The corrected values that would be current again if these messages were deleted."""
    corrections = Fact.objects.filter(source__in=messages).current()
    earlier = (fact.versions().exclude(source__in=messages).first() for fact in corrections)
    return list(filter(None, earlier))


def deleted_with(message: Message) -> MessageQuerySet:
    """A question takes its whole turn along, and a reply its earlier versions.

    Deleting an earlier version spares the current ones.
    """
    doomed = turn_of(message)
    if message.role == Message.Role.ASSISTANT:
        doomed = doomed.filter(role=Message.Role.ASSISTANT)
    return doomed.exclude(replaced_at=None) if message.replaced_at else doomed


@transaction.atomic
def delete_message(message: Message) -> None:
    if not locks.on_conversation(message.conversation):
        raise Http404
    turn, doomed = turn_of(message), deleted_with(message)
    deleted = list(doomed)
    stop_replies(doomed)
    derived.take_back(doomed)
    doomed.delete()
    derived.drop_summaries(message)
    derived.drop_copies(message)
    # A page takes a turn whose revisions add up to less than before for an older one.
    turn.update(revision=F("revision") + sum(each.revision + 2 for each in deleted))
    derived.follow_title(message.conversation, deleted)


def stop_replies(messages: MessageQuerySet) -> None:
    if messages.unfinished().exists():
        lifecycle.stop(messages)
        wake(signature("conversations.tasks.answer"))  # By name, as the tasks import this package.
