"""The empty page, a conversation's page, the list beside them, and the parts that load later."""

from typing import Any
from uuid import UUID, uuid4

from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from conversations.erasure import forgetting, purging
from conversations.inference.chat import ChatModel
from conversations.memory.stored import prompts
from conversations.models import Assistant, Conversation, PromptRecord
from conversations.models.conversation import ConversationQuerySet
from conversations.replies import figures, prompt_records
from conversations.services import conversations, ownership, transcript
from conversations.web import policy
from conversations.web.requests import UserRequest, choice_of_assistant, number, parameter

PAGE_SIZE = 25


@require_safe
def home(request: UserRequest) -> HttpResponse:
    assistants, assistant = choice_of_assistant(request)
    model = assistant and ChatModel(assistant, request.GET.get("model", "")).status
    chosen = policy.chosen_if_any(request.GET)
    choices = policy.as_fields(chosen)
    if assistant and model and model.name != assistant.wanted_model:
        choices["model"] = model.name
    context = {
        "assistants": assistants,
        "assistant": assistant,
        "last_discussed": assistant and transcript.last_discussed(request.user, assistant),
        "model": model,
        "policy": chosen,
        "choices": choices,
        "request_key": uuid4(),
        "lifetime": Conversation.TEMPORARY_LIFETIME,
    }
    return render(request, "chat/home.html", context)


@require_safe
def conversation(request: UserRequest, conversation_id: UUID) -> HttpResponse:
    conversation = ownership.conversation(request.user, conversation_id)
    wanted = number(request.GET, "at") if "at" in request.GET else None
    found = conversation.messages.filter(pk=wanted).first() if wanted else None
    page = transcript.around(conversation, found.turn) if found else transcript.newest(conversation)
    context = {
        "conversation": conversation,
        "assistant": conversation.assistant,
        "model": ChatModel.of(conversation).status,
        "page": page,
        "found": found,
        "window_start": prompts.window_start(conversation),
        "request_key": uuid4(),
    }
    return render(request, "chat/conversation.html", context)


@require_safe
def message(request: UserRequest, message_id: int) -> HttpResponse:
    message = ownership.message(request.user, message_id)
    return redirect(f"{message.conversation.get_absolute_url()}?at={message.pk}")


@require_safe
def earlier(request: UserRequest, conversation_id: UUID) -> HttpResponse:
    conversation = ownership.conversation(request.user, conversation_id)
    page = transcript.before(conversation, number(request.GET, "turn"))
    return render(request, "chat/paging.html#earlier", {"conversation": conversation, "page": page})


@require_safe
def later(request: UserRequest, conversation_id: UUID) -> HttpResponse:
    conversation = ownership.conversation(request.user, conversation_id)
    page = transcript.after(conversation, number(request.GET, "turn"))
    return render(request, "chat/paging.html#later", {"conversation": conversation, "page": page})


@require_safe
def receipt(request: UserRequest, message_id: int) -> HttpResponse:
    """A reply's sources. One that code wrote has figures, and no prompt record."""
    reply = ownership.message(request.user, message_id)
    figures.attach([reply], request.user.pk)
    record = PromptRecord.objects.filter(reply=reply).first()
    if not (record or reply.figure_sources):
        raise Http404
    context = {"reply": reply, "reading": record and prompt_records.read(record)}
    template = "sources/panel.html" if request.htmx else "sources/page.html"
    return render(request, template, context)


@require_safe
def model_notice(request: UserRequest, slug: str) -> HttpResponse:
    assistant = get_object_or_404(Assistant, slug=slug)
    model = ChatModel(assistant, request.GET.get("model", "")).status
    context = {"assistant": assistant, "model": model, "is_polled": True}
    return render(request, "chat/model_notice.html", context)


def first_page(listed: ConversationQuerySet) -> dict[str, Any]:
    rows = list(listed[: PAGE_SIZE + 1])
    return {"rows": rows[:PAGE_SIZE], "has_more": len(rows) > PAGE_SIZE}


@require_safe
def older(request: UserRequest) -> HttpResponse:
    at = parameter(request.GET, "at", forms.DateTimeField())
    pk = parameter(request.GET, "id", forms.UUIDField())
    is_older = Q(last_active_at__lt=at) | Q(last_active_at=at, pk__lt=pk)
    unpinned = Q(pinned=False)
    follows = (unpinned | is_older) if "pinned" in request.GET else (unpinned & is_older)
    rest = Conversation.objects.owned_by(request.user).in_sidebar().filter(follows)
    return render(request, "chat/list.html", first_page(rest))


@require_safe
def archived(request: UserRequest) -> HttpResponse:
    rows = Conversation.objects.owned_by(request.user).filter(archived=True)
    page = Paginator(rows.select_related("assistant"), PAGE_SIZE).get_page(request.GET.get("page"))
    context = {"page": page, "retention": settings.ADVISOR_RETENTION}
    return render(request, "chat/archived.html", context)


@require_safe
def manage(request: UserRequest, conversation_id: UUID) -> HttpResponse:
    conversation = ownership.conversation(request.user, conversation_id)
    context = {
        "conversation": conversation,
        "current_again": forgetting.current_without(conversation.messages.all()),
        "retention": settings.ADVISOR_RETENTION,
    }
    return render(request, "chat/manage.html", context)


@require_POST
def rename(request: UserRequest, conversation_id: UUID) -> HttpResponse:
    conversation = ownership.conversation(request.user, conversation_id)
    conversations.rename(conversation, request.POST.get("title", ""))
    return HttpResponseClientRefresh()


@require_POST
def pin(request: UserRequest, conversation_id: UUID) -> HttpResponse:
    conversation = ownership.conversation(request.user, conversation_id)
    conversations.set_pinned(conversation, "undo" not in request.POST)
    return HttpResponseClientRefresh()


@require_POST
def archive(request: UserRequest, conversation_id: UUID) -> HttpResponse:
    conversation = ownership.conversation(request.user, conversation_id)
    conversations.set_archived(conversation, "undo" not in request.POST)
    return HttpResponseClientRefresh()


@require_POST
def delete(request: UserRequest, conversation_id: UUID) -> HttpResponse:
    purging.delete_conversation(ownership.conversation(request.user, conversation_id))
    messages.success(request, "The conversation was deleted.")
    is_open = str(conversation_id) in (request.htmx.current_url or "")
    return redirect("home") if is_open else HttpResponseClientRefresh()
