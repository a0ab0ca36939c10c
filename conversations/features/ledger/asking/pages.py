"""A card is drawn as it was answered, and asks once it is in view whether that still holds."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path
from django.views.decorators.http import require_safe

from conversations.models import Profile
from conversations.web.requests import UserRequest

from .answering import answer
from .models import LedgerAnswer
from .question import Question


@require_safe
def as_it_stands(request: UserRequest, answer_id: int) -> HttpResponse:
    card = get_object_or_404(LedgerAnswer, conversation__owner=request.user, pk=answer_id)
    today = Profile.of(request.user.pk).today()
    now = answer(Question.model_validate(card.question), request.user.pk, today)
    if now.findings == card.as_given.findings:
        return HttpResponse(status=204)
    return render(request, "ledger/answer.html#figures", {"answer": now, "has_changed": True})


urlpatterns = [path("ledger/answers/<int:answer_id>/", as_it_stands, name="ledger_answer")]
