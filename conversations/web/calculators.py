"""Opening a calculator by hand, and working its card."""

from collections.abc import Callable
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from conversations.finance.calculator import Calculator
from conversations.finance.calculators import CALCULATORS
from conversations.models import Assistant, Calculation
from conversations.services import calculations, conversations, ownership
from conversations.services.errors import Refused
from conversations.web import calculator_form
from conversations.web.requests import UserRequest, private


@private
@require_http_methods(["GET", "POST"])
def start(request: UserRequest, slug: str) -> HttpResponse:
    temporary = "temporary" in request.POST
    return _dialog(
        request,
        conversations.assistant_named(slug),
        lambda filled: calculations.open_with(request.user, filled, slug, temporary=temporary),
    )


@private
@require_http_methods(["GET", "POST"])
def add(request: UserRequest, conversation_id: UUID) -> HttpResponse:
    conversation = ownership.conversation(request.user, conversation_id)
    return _dialog(
        request, conversation.assistant, lambda filled: calculations.add(conversation, filled)
    )


@private
@require_POST
def change(request: UserRequest, calculation_id: int) -> HttpResponse:
    """Answers with a new result or a problem. Never with the form, which is being typed in."""
    card = ownership.calculation(request.user, calculation_id)
    try:
        filled = calculator_form.read(CALCULATORS[card.kind], request.POST, card.inputs)
        calculations.change(card, filled)
    except Refused as problem:
        return render(request, "calculators/changed.html", {"problem": problem})
    return render(request, "calculators/changed.html", {"card": card})


@private
@require_safe
def schedule(request: UserRequest, calculation_id: int) -> HttpResponse:
    result = ownership.calculation(request.user, calculation_id).calculator.calculate()
    return render(request, "calculators/schedule.html", {"schedule": result.schedule})


@private
@require_POST
def remove(request: UserRequest, calculation_id: int) -> HttpResponse:
    calculations.remove(ownership.calculation(request.user, calculation_id))
    return HttpResponse()


def _dialog(
    request: UserRequest, assistant: Assistant, keep: Callable[[Calculator], Calculation]
) -> HttpResponse:
    calculator = CALCULATORS.get(request.GET.get("kind", ""))
    if not calculator:
        choices = [
            (kind, each.title, each.purpose)
            for kind, each in CALCULATORS.items()
            if kind in assistant.tools
        ]
        return render(request, "calculators/choose.html", {"choices": choices})
    if request.method == "POST":
        return redirect(keep(calculator_form.read(calculator, request.POST)).conversation)
    context = {"title": calculator.title, "form": calculator_form.form_for(calculator, {})}
    return render(request, "calculators/new.html", context)
