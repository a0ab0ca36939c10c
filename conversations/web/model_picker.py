"""Picking a model among those that an assistant allows."""

from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_http_methods
from django_htmx.http import HttpResponseClientRefresh

from conversations.models import Assistant, ModelStatus
from conversations.services import conversations, ownership
from conversations.web import policy
from conversations.web.requests import UserRequest


@require_http_methods(["GET", "POST"])
def pick(request: UserRequest, conversation_id: UUID) -> HttpResponse:
    conversation = ownership.conversation(request.user, conversation_id)
    if request.method == "GET":
        return _dialog(request, conversation.assistant, conversation.model)
    conversations.set_model(conversation, request.POST.get("model", ""))
    return HttpResponseClientRefresh()


@require_http_methods(["GET", "POST"])
def pick_first(request: UserRequest, slug: str) -> HttpResponse:
    assistant = get_object_or_404(Assistant, slug=slug)
    if request.method == "GET":
        return _dialog(request, assistant, request.GET.get("model", ""))
    picked = conversations.checked_pick(assistant, request.POST.get("model", ""))
    return policy.home_with(assistant, policy.chosen_if_any(request.GET), picked)


def _dialog(request: UserRequest, assistant: Assistant, picked: str) -> HttpResponse:
    known = ModelStatus.objects.in_bulk(assistant.allowed_models)
    context = {
        "models": [known.get(name) or ModelStatus(name) for name in assistant.allowed_models],
        "current": assistant.model_for(picked),
    }
    return render(request, "chat/model_picker.html", context)
