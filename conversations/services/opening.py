"""Starting a conversation with its first message."""

from contextlib import suppress
from uuid import NAMESPACE_OID, uuid4, uuid5

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction

from conversations.models import Conversation
from conversations.models.access import digest_of
from conversations.services import chat, conversations, ownership


@transaction.atomic
def open_with(
    user: User, text: str, request_key: str, assistant_slug: str, *, temporary: bool
) -> Conversation:
    """A refused message leaves no conversation behind, and a repeated key makes no second one."""
    pk = uuid5(NAMESPACE_OID, f"{user.pk}:{digest_of(request_key)}") if request_key else uuid4()
    with suppress(IntegrityError), transaction.atomic():
        conversations.start(user, assistant_slug, temporary=temporary, id=pk)
    conversation = ownership.conversation(user, pk)
    chat.send(conversation, text, request_key)
    return conversation
