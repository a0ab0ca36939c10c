"""Opening a calculator by hand, and working its card."""

from collections.abc import Callable
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from conversations.errors import Refused
from conversations.models import Assistant
from conversations.services import conversations, ownership
from conversations.web.policy import first_choices
from conversations.web.requests import UserRequest

from . import calculations, forms
from .intent.recipes import RECIPES
from .intent.starting import started
from .kinds import CALCULATORS
from .kinds.calculator import Calculator
from .models import Calculation
from .standing import standing_of


@require_http_methods(["GET", "POST"])
def start(request: UserRequest, slug: str) -> HttpResponse:
    choices = {"temporary": "temporary" in request.POST, **first_choices(request)}
    return _dialog(
        request,
        conversations.assistant_named(slug),
        lambda filled: calculations.open_with(request.user, filled, slug, **choices),
    )


@require_http_methods(["GET", "POST"])
def add(request: UserRequest, conversation_id: UUID) -> HttpResponse:
    conversation = ownership.conversation(request.user, conversation_id)
    return _dialog(
        request,
        conversation.assistant,
        lambda filled: calculations.add(conversation, filled),
        with_facts=not conversation.temporary,
    )


@require_POST
def change(request: UserRequest, calculation_id: int) -> HttpResponse:
    """Answers with a new result or a problem. Never with the form, which is being typed in."""
    card = calculations.owned(request.user, calculation_id)
    try:
        filled = forms.read(CALCULATORS[card.kind], request.POST, card.inputs)
        calculations.change(card, filled)
    except Refused as problem:
        return render(request, "calculators/card.html#changed", {"problem": problem})
    return render(request, "calculators/card.html#changed", {"card": card})


@require_safe
def schedule(request: UserRequest, calculation_id: int) -> HttpResponse:
    result = calculations.owned(request.user, calculation_id).calculator.calculate()
    return render(request, "calculators/card.html#schedule", {"schedule": result.schedule})


@require_POST
def remove(request: UserRequest, calculation_id: int) -> HttpResponse:
    calculations.remove(calculations.owned(request.user, calculation_id))
    return HttpResponse()


def _dialog(
    request: UserRequest,
    assistant: Assistant,
    keep: Callable[[Calculator], Calculation],
    *,
    with_facts: bool = True,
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
        return redirect(keep(forms.read(calculator, request.POST)).conversation)
    start = None
    if recipe := RECIPES.get(calculator.kind):
        start = started(recipe, standing_of(request.user.pk, with_facts=with_facts))
    context = {
        "title": calculator.title,
        "form": forms.CalculatorForm(calculator, start.arguments() if start else None),
        "origins": list(start.quoted()) if start else [],
    }
    return render(request, "calculators/new.html", context)


urlpatterns = [
    path("assistants/<slug:slug>/calculators/", start, name="start_calculation"),
    path("c/<uuid:conversation_id>/calculators/", add, name="add_calculation"),
    path("calculations/<int:calculation_id>/", change, name="change_calculation"),
    path("calculations/<int:calculation_id>/schedule/", schedule, name="calculation_schedule"),
    path("calculations/<int:calculation_id>/remove/", remove, name="remove_calculation"),
]
