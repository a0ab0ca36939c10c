"""What a page tells us when it opens, and while someone types in it."""

from http import HTTPStatus
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from conversations.models import Assistant
from conversations.services import ownership, warming
from conversations.web.requests import UserRequest


@require_POST
def conversation(request: UserRequest, conversation_id: UUID) -> HttpResponse:
    conversation = ownership.conversation(request.user, conversation_id)
    warming.for_conversation(conversation, typing="typing" in request.POST)
    return HttpResponse(status=HTTPStatus.NO_CONTENT)


@require_POST
def new_conversation(request: UserRequest, slug: str) -> HttpResponse:
    assistant = get_object_or_404(Assistant, slug=slug)
    warming.for_new_conversation(request.user, assistant, typing="typing" in request.POST)
    return HttpResponse(status=HTTPStatus.NO_CONTENT)
