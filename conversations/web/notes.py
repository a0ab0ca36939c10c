"""The note under a turn that says what was remembered from it."""

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from conversations.models import Message
from conversations.services import memory, ownership, transcript
from conversations.web.requests import UserRequest, number, private


@private
@require_safe
def check(request: UserRequest, message_id: int) -> HttpResponse:
    """The turn again. While its facts are still awaited, it asks for the next check itself."""
    question = ownership.message(request.user, message_id)
    return _turn_of(request, question, checks=number(request.GET, "checks"))


@private
@require_POST
def undo(request: UserRequest, fact_id: int) -> HttpResponse:
    fact = ownership.fact(request.user, fact_id)
    question = fact.source
    memory.undo_fact(fact)
    return _turn_of(request, question) if question else redirect("memory")


def _turn_of(request: UserRequest, question: Message, checks: int = 0) -> HttpResponse:
    turns = transcript.turns(question.conversation, [question.turn])
    return render(request, "chat/changes.html", {"turns": turns, "checks": checks})
