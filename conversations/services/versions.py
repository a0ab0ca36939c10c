"""Stepping between the versions of a message. The later turns go with each."""

from collections.abc import Iterator
from datetime import datetime

from django.db import transaction
from django.shortcuts import get_object_or_404

from conversations import tasks
from conversations.erasure import derived, forgetting, shelving
from conversations.errors import Conflict
from conversations.models import Conversation, Message
from conversations.models.message import Absence, versions_of
from conversations.services import conversations
from conversations.waking import wake


def of(message: Message) -> list[Message]:
    """Oldest first, with the message itself."""
    return list(versions_of(message))


@transaction.atomic
def show(message: Message) -> None:
    """Make it current, along with the versions that lead to it and the turns that followed it."""
    conversation = message.conversation
    conversations.hold(conversation)
    for version in _way_to(message):
        rivals = versions_of(version).current().exclude(pk=version.pk)
        stop_from(rivals.first() or version)
        # Asked again, since a Regenerate that is stopped can give way to this very version.
        rival = rivals.first()
        version.refresh_from_db()
        if version.replaced_at:
            left = shelving.put_away(rival) if rival else Message.objects.none()
            shelving.bring_back(version)
            derived.take_back(left)
    derived.follow_title(conversation)
    wake(tasks.index)


def stop_from(message: Message) -> None:
    """Stop the replies that are about to leave the view with it."""
    messages = message.conversation.messages.current()
    forgetting.stop_replies(messages.filter(turn__gte=message.turn))


def changed_since(conversation: Conversation, moment: datetime) -> bool:
    """Whether an edit or a step has put another branch in view."""
    return Absence.objects.filter(message__conversation=conversation, since__gt=moment).exists()


def _way_to(message: Message) -> Iterator[Message]:
    """The versions to step to, from the earliest. Each is read once the one before is in view."""
    messages = message.conversation.messages.all()
    way = [get_object_or_404(messages, pk=message.pk)]
    while key := way[-1].set_aside_at:
        earlier = messages.filter(replaced_at=key, turn__lte=way[-1].turn).exclude(set_aside_at=key)
        if (head := earlier.first()) is None or head in way:
            raise Conflict("The message that this one followed is gone, so it cannot be shown.")
        way.append(head)
    for version in reversed(way):
        version.refresh_from_db()
        if version.replaced_at:
            yield version
