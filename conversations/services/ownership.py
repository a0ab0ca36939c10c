"""The one place where ownership is checked. Someone else's object is simply not found."""

from uuid import UUID

from django.contrib.auth.models import User
from django.shortcuts import get_object_or_404

from conversations.models import ApiToken, Conversation, Fact, Message, PromptRecord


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
