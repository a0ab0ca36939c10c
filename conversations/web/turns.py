"""Taking turns, and warming for the next. A page merges in the turns that a view answers with."""

from http import HTTPStatus
from uuid import UUID

from asgiref.sync import sync_to_async
from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from conversations.accounts import time_zones
from conversations.erasure import forgetting
from conversations.inference.chat import ChatModel
from conversations.memory.stored import prompts
from conversations.models import Assistant, Message
from conversations.services import chat, ownership, transcript, versions, waiting
from conversations.web import policy
from conversations.web.requests import UserRequest, number, parameter

HOLD_SECONDS = 10.0
# Its place in line changes without the reply changing.
QUEUED_HOLD_SECONDS = 3.0
DRAFT_PAUSE_SECONDS = 10
# In the scope of a poll that `increments` has held already.
WAS_HELD = "advisor.was_held"


@require_POST
def start(request: UserRequest) -> HttpResponse:
    time_zones.suggest(request.user, request.headers.get(time_zones.HEADER, ""))
    conversation = chat.open_with(
        request.user,
        request.POST.get("text", ""),
        _request_key(request),
        request.POST.get("assistant", Assistant.DEFAULT_SLUG),
        temporary="temporary" in request.POST,
        **policy.first_choices(request),
    )
    return redirect(conversation)


@require_POST
def send(request: UserRequest, conversation_id: UUID) -> HttpResponse:
    conversation = ownership.conversation(request.user, conversation_id)
    time_zones.suggest(request.user, request.headers.get(time_zones.HEADER, ""))
    reply = chat.send(conversation, request.POST.get("text", ""), _request_key(request))
    return _changes(request, reply) if "last" in request.POST else redirect(conversation)


@require_POST
def stop(request: UserRequest, message_id: int) -> HttpResponse:
    reply = ownership.message(request.user, message_id)
    chat.stop(reply)
    return _changes(request, reply)


@require_POST
def retry(request: UserRequest, message_id: int) -> HttpResponse:
    return _changes(request, chat.retry(ownership.message(request.user, message_id)))


@require_POST
def resume(request: UserRequest, message_id: int) -> HttpResponse:
    reply = ownership.message(request.user, message_id)
    if reply.replaced_at:
        return redirect(reply.conversation)
    return _changes(request, chat.send(reply.conversation, chat.CONTINUE, f"continue:{reply.pk}"))


@require_http_methods(["GET", "POST"])
def edit(request: UserRequest, message_id: int) -> HttpResponse:
    question = ownership.message(request.user, message_id)
    has_later = question.turn < question.conversation.messages.last_turn()
    if request.method == "GET":
        return render(request, "chat/edit.html", {"question": question, "has_later": has_later})
    is_behind = "last" in request.POST and number(request.POST, "last") != question.turn
    reply = chat.edit(question, request.POST.get("text", ""))
    if is_behind or has_later:
        return redirect(question.conversation)
    return _changes(request, reply, is_new_branch=True)


@require_http_methods(["GET", "POST"])
def show_version(request: UserRequest, message_id: int) -> HttpResponse:
    """With GET, a page asks whether another has changed the branch `since` it was drawn."""
    message = ownership.message(request.user, message_id)
    conversation = message.conversation
    if request.method == "GET":
        since = parameter(request.GET, "since", forms.DateTimeField(required=False))
        if since and not versions.changed_since(conversation, since):
            return HttpResponse(status=HTTPStatus.NO_CONTENT)
        return redirect(conversation)
    versions.show(message)
    query = {"at": message.pk, "step": request.POST.get("step", "")[:10]}
    return redirect(reverse("conversation", args=[conversation.pk], query=query))


@require_http_methods(["GET", "POST"])
def delete(request: UserRequest, message_id: int) -> HttpResponse:
    message = ownership.message(request.user, message_id)
    if request.method == "GET":
        doomed = forgetting.deleted_with(message)
        context = {
            "message": message,
            "later": doomed.filter(turn__gt=message.turn).count(),
            "current_again": forgetting.current_without(doomed),
        }
        return render(request, "chat/delete_message.html", context)
    forgetting.delete_message(message)
    messages.success(request, "The message was deleted.")
    return redirect(message.conversation)


@require_safe
async def poll(request: UserRequest, message_id: int) -> HttpResponse:
    """Held until the reply is no longer as the page has it, so text shows as it is written."""
    reply = await sync_to_async(ownership.message)(request.user, message_id)
    after = request.GET.get("after", "").partition(".")[0]
    seen = number({"seen": after} if after else request.GET, "seen")
    may_wait = reply.is_unfinished and WAS_HELD not in getattr(request, "scope", ())
    if may_wait and (reply.revision == seen or waiting.pace()):
        seconds = QUEUED_HOLD_SECONDS if reply.status == Message.Status.QUEUED else HOLD_SECONDS
        await waiting.for_change(reply.pk, seen, seconds)
    return await sync_to_async(_changes)(request, reply)


def _request_key(request: UserRequest) -> str:
    """With the text in it, since other words under the same key are another message."""
    key = request.POST.get("request_key")
    return f"{key}:{request.POST.get('text', '')}" if key else ""


def _changes(request: UserRequest, reply: Message, *, is_new_branch: bool = False) -> HttpResponse:
    """The reply's turn, and any that follow the last one on the page."""
    conversation = ownership.conversation(request.user, reply.conversation_id)
    data = request.POST or request.GET
    numbers = {reply.turn}
    if "last" in data:
        missing = range(number(data, "last") + 1, conversation.messages.last_turn() + 1)
        if len(missing) > transcript.TURNS_PER_PAGE:
            return redirect(conversation)
        numbers.update(missing)
    turns = transcript.turns(conversation, numbers)
    if not any(reply in turn.in_view for turn in turns):
        return redirect(conversation)
    context: dict[str, object] = {
        "turns": turns,
        "is_new_branch": is_new_branch,
        "conversation": conversation,
        "assistant": conversation.assistant,
        "is_newly_active": request.method == "POST",
    }
    if not any(message.is_unfinished for turn in turns for message in turn.current):
        context["window_start"] = prompts.window_start(conversation)
        context["model"] = ChatModel.of(conversation).status
    return render(request, "chat/changes.html", context)


@require_POST
def warm(request: UserRequest, conversation_id: UUID) -> HttpResponse:
    conversation = ownership.conversation(request.user, conversation_id)
    typing, draft = "typing" in request.POST, request.POST.get("typing", "")
    return _warmed(chat.warm(conversation, typing=typing, draft=draft))


@require_POST
def warm_new(request: UserRequest, slug: str) -> HttpResponse:
    assistant = get_object_or_404(Assistant, slug=slug)
    typing, draft = "typing" in request.POST, request.POST.get("typing", "")
    return _warmed(chat.warm_new(request.user, assistant, typing=typing, draft=draft))


def _warmed(wants_drafts: bool) -> HttpResponse:
    headers = {} if wants_drafts else {"Retry-After": str(DRAFT_PAUSE_SECONDS)}
    return HttpResponse(status=HTTPStatus.NO_CONTENT, headers=headers)
