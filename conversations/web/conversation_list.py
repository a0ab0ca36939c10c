"""The list of conversations, with renaming and deleting."""

from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from conversations.models import Conversation
from conversations.models.conversation import ConversationQuerySet
from conversations.services import conversations, memory, ownership
from conversations.web.requests import UserRequest, parameter, private

PAGE_SIZE = 25


def first_page(listed: ConversationQuerySet) -> dict[str, Any]:
    rows = list(listed[: PAGE_SIZE + 1])
    return {"rows": rows[:PAGE_SIZE], "has_more": len(rows) > PAGE_SIZE}


@private
@require_safe
def older(request: UserRequest) -> HttpResponse:
    at = parameter(request.GET, "at", forms.DateTimeField())
    pk = parameter(request.GET, "id", forms.UUIDField())
    rest = Conversation.objects.owned_by(request.user).filter(
        Q(last_active_at__lt=at) | Q(last_active_at=at, pk__lt=pk)
    )
    return render(request, "chat/list.html", first_page(rest))


@private
@require_safe
def manage(request: UserRequest, conversation_id: UUID) -> HttpResponse:
    conversation = ownership.conversation(request.user, conversation_id)
    context = {
        "conversation": conversation,
        "current_again": memory.current_without(conversation.messages.all()),
    }
    return render(request, "chat/manage.html", context)


@private
@require_POST
def rename(request: UserRequest, conversation_id: UUID) -> HttpResponse:
    conversation = ownership.conversation(request.user, conversation_id)
    conversations.rename(conversation, request.POST.get("title", ""))
    return HttpResponseClientRefresh()


@private
@require_POST
def delete(request: UserRequest, conversation_id: UUID) -> HttpResponse:
    conversations.delete(ownership.conversation(request.user, conversation_id))
    messages.success(request, "The conversation was deleted.")
    is_open = str(conversation_id) in (request.htmx.current_url or "")
    return redirect("home") if is_open else HttpResponseClientRefresh()
