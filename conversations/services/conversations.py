"""Starting, changing and deleting conversations."""

from contextlib import suppress
from uuid import NAMESPACE_OID, uuid4, uuid5

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.http import Http404

from conversations.errors import Refused
from conversations.memory import POLICIES, Policy
from conversations.models import Assistant, Conversation
from conversations.models.accounts import digest_of
from conversations.services import ownership
from conversations.text import one_line, storable


def assistant_named(slug: str) -> Assistant:
    try:
        return Assistant.objects.get(slug__iexact=storable(slug).strip())
    except Assistant.DoesNotExist:
        known = ", ".join(Assistant.objects.values_list("slug", flat=True))
        raise Refused(f"There is no assistant {slug[:50]!r}. Choose one of: {known}.") from None


def checked_pick(assistant: Assistant, model: str) -> str:
    """Empty for the assistant's own, so that a conversation follows when an admin changes that."""
    if model and model not in assistant.allowed_models:
        known = ", ".join(assistant.allowed_models)
        raise Refused(f"{assistant.name} has no model {model[:50]!r}. Choose one of: {known}.")
    return "" if model == assistant.wanted_model else model


def start(
    user: User,
    assistant_slug: str = Assistant.DEFAULT_SLUG,
    policy: Policy | None = None,
    *,
    temporary: bool = False,
    model: str = "",
    **fields: object,
) -> Conversation:
    assistant = assistant_named(assistant_slug)
    policy = policy or POLICIES[assistant.default_memory].model_validate({})
    return Conversation.objects.create(
        owner=user,
        assistant=assistant,
        memory=policy.to_json(),
        model=checked_pick(assistant, model),
        temporary=temporary,
        **fields,
    )


def start_once(
    user: User,
    request_key: str,
    assistant_slug: str,
    *,
    temporary: bool,
    policy: Policy | None = None,
    model: str = "",
) -> Conversation:
    """A repeated key makes no second conversation."""
    pk = uuid5(NAMESPACE_OID, f"{user.pk}:{digest_of(request_key)}") if request_key else uuid4()
    with suppress(IntegrityError), transaction.atomic():
        start(user, assistant_slug, policy, temporary=temporary, model=model, id=pk)
    return ownership.conversation(user, pk)


def hold(conversation: Conversation) -> None:
    """For the rest of the transaction. One that is in use again leaves the archive."""
    if not Conversation.objects.filter(pk=conversation.pk).touch(archived=False):
        raise Http404


def rename(conversation: Conversation, title: str) -> None:
    conversation.title = one_line(title, Conversation.TITLE_LENGTH)
    if not conversation.title:
        raise Refused("The title is empty. Write a few words.")
    Conversation.objects.filter(pk=conversation.pk).update(title=conversation.title)


def set_policy(conversation: Conversation, policy: Policy) -> None:
    conversation.memory = policy.to_json()
    Conversation.objects.filter(pk=conversation.pk).update(memory=conversation.memory)


def set_model(conversation: Conversation, model: str) -> None:
    conversation.model = checked_pick(conversation.assistant, model)
    Conversation.objects.filter(pk=conversation.pk).update(model=conversation.model)


def set_pinned(conversation: Conversation, pinned: bool) -> None:
    conversation.pinned = pinned
    Conversation.objects.filter(pk=conversation.pk).update(pinned=pinned)


def set_archived(conversation: Conversation, archived: bool) -> None:
    conversation.archived = archived
    Conversation.objects.filter(pk=conversation.pk).update(archived=archived)
