"""How fast one user may ask for replies, across all their conversations and all processes."""

from datetime import timedelta

from django.conf import settings
from django.db.models import Exists, OuterRef
from django.template.defaultfilters import pluralize

from conversations.models import Allowance, Conversation, Message
from conversations.services.errors import TooFast

MAX_WAITING = 100


def count_message(user_id: int) -> None:
    """Call it in the transaction that queues the reply, so that a refusal costs nothing."""
    limit = settings.ADVISOR_RATE_LIMIT
    if not limit:
        return
    if wait := Allowance.spend(user_id, "message", limit, timedelta(minutes=1)):
        raise TooFast(
            f"You have reached the limit of {limit:,} message{pluralize(limit)} a minute. "
            f"Try again in {wait} second{pluralize(wait)}.",
            wait,
        )
    # Not a join, which could start from the user's whole history rather than from the queue.
    theirs = Conversation.objects.filter(pk=OuterRef("conversation"), owner=user_id)
    if Message.objects.filter(Exists(theirs), status=Message.Status.QUEUED).count() >= MAX_WAITING:
        raise TooFast(
            f"You have {MAX_WAITING} messages waiting for a reply, which is the limit. "
            "Wait for some to be answered, or stop them.",
            30,
        )
