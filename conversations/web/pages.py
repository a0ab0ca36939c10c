"""The empty page, a conversation's page, and the parts of them that load later."""

from uuid import UUID, uuid4

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from conversations.models import Assistant, Conversation, ModelStatus, Receipt
from conversations.replies import figures, prompts, receipts
from conversations.services import ownership, transcript
from conversations.web.requests import UserRequest, choice_of_assistant, number, private


@private
@require_safe
def home(request: UserRequest) -> HttpResponse:
    assistants, assistant = choice_of_assistant(request)
    context = {
        "assistants": assistants,
        "assistant": assistant,
        "last_discussed": assistant and transcript.last_discussed(request.user, assistant),
        "model": assistant and ModelStatus.of(assistant.wanted_model),
        "request_key": uuid4(),
        "lifetime": Conversation.TEMPORARY_LIFETIME,
    }
    return render(request, "chat/home.html", context)


@private
@require_safe
def conversation(request: UserRequest, conversation_id: UUID) -> HttpResponse:
    conversation = ownership.conversation(request.user, conversation_id)
    wanted = number(request.GET, "at") if "at" in request.GET else None
    found = conversation.messages.filter(pk=wanted).first() if wanted else None
    page = transcript.around(conversation, found.turn) if found else transcript.newest(conversation)
    context = {
        "conversation": conversation,
        "assistant": conversation.assistant,
        "model": ModelStatus.of(conversation.assistant.wanted_model),
        "page": page,
        "found": found,
        "window_start": prompts.window_start(conversation),
        "request_key": uuid4(),
    }
    return render(request, "chat/conversation.html", context)


@private
@require_safe
def message(request: UserRequest, message_id: int) -> HttpResponse:
    message = ownership.message(request.user, message_id)
    return redirect(f"{message.conversation.get_absolute_url()}?at={message.pk}")


@private
@require_safe
def earlier(request: UserRequest, conversation_id: UUID) -> HttpResponse:
    conversation = ownership.conversation(request.user, conversation_id)
    page = transcript.before(conversation, number(request.GET, "turn"))
    return render(request, "chat/earlier.html", {"conversation": conversation, "page": page})


@private
@require_safe
def later(request: UserRequest, conversation_id: UUID) -> HttpResponse:
    conversation = ownership.conversation(request.user, conversation_id)
    page = transcript.after(conversation, number(request.GET, "turn"))
    return render(request, "chat/later.html", {"conversation": conversation, "page": page})


@private
@require_safe
def receipt(request: UserRequest, message_id: int) -> HttpResponse:
    """A reply's sources. One that code wrote has figures, and no receipt."""
    reply = ownership.message(request.user, message_id)
    figures.attach([reply], request.user.pk)
    receipt = Receipt.objects.filter(reply=reply).first()
    if not (receipt or reply.figure_sources):
        raise Http404
    context = {"reply": reply, "reading": receipt and receipts.read(receipt)}
    template = "receipt/panel.html" if request.htmx else "receipt/page.html"
    return render(request, template, context)


@private
@require_safe
def model_notice(request: UserRequest, slug: str) -> HttpResponse:
    assistant = get_object_or_404(Assistant, slug=slug)
    context = {"assistant": assistant, "model": ModelStatus.of(assistant.wanted_model)}
    return render(request, "chat/model_notice.html", context)
