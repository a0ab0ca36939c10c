"""The one place where ownership is checked. Someone else's object is simply not found."""

from uuid import UUID

from django.contrib.auth.models import User
from django.db.models import Q
from django.shortcuts import get_object_or_404

from conversations.models import ApiToken, Conversation, Fact, Message, PromptRecord, StoredFile


def conversation(user: User, conversation_id: UUID | str) -> Conversation:
    owned = Conversation.objects.owned_by(user).select_related("assistant")
    return get_object_or_404(owned, pk=conversation_id)


def message(user: User, message_id: int) -> Message:
    owned = Message.objects.owned_by(user).select_related("conversation__assistant")
    return get_object_or_404(owned, pk=message_id)


def prompt_record(user: User, reply_id: int) -> PromptRecord:
    return get_object_or_404(PromptRecord, reply=message(user, reply_id))


def fact(user: User, fact_id: int) -> Fact:
    return get_object_or_404(Fact, owner=user, pk=fact_id)


def api_token(user: User, token_id: int) -> ApiToken:
    return get_object_or_404(ApiToken, owner=user, pk=token_id)


def file(user: User, file_id: UUID) -> StoredFile:
    return get_object_or_404(StoredFile, owner=user, pk=file_id)


def readable_file(user: User, file_id: UUID) -> StoredFile:
    """Their own, or an assistant's."""
    return get_object_or_404(StoredFile, Q(owner=user) | Q(assistant__isnull=False), pk=file_id)
