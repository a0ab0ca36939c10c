"""The Memory page, and the note under a turn that says what was remembered from it."""

from collections import defaultdict
from collections.abc import Sequence

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from conversations.erasure import forgetting
from conversations.models import Assistant, Fact, Message, Profile
from conversations.models.memory import FactQuerySet
from conversations.services import memory, ownership, transcript
from conversations.web.requests import UserRequest, choice_of_assistant, number

PAGE_SIZE = 20


@require_safe
def show(request: UserRequest) -> HttpResponse:
    assistants, assistant = choice_of_assistant(request)
    known = Fact.objects.filter(owner=request.user, assistant=assistant)
    current = known.current().order_by("-pinned", "-stated_at", "-id")
    page = Paginator(current, PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        "assistants": assistants,
        "assistant": assistant,
        "page": page,
        "facts": _with_earlier_values(list(page), known),
        "remembers": Profile.of(request.user.pk).remembers,
    }
    return render(request, "memory/page.html", context)


@require_http_methods(["GET", "POST"])
def add(request: UserRequest, slug: str) -> HttpResponse:
    assistant = get_object_or_404(Assistant, slug=slug)
    if request.method == "GET":
        return render(request, "memory/add.html", {"fact": Fact(assistant=assistant)})
    subject, value = request.POST.get("subject", ""), request.POST.get("value", "")
    choice = request.POST.get("if_known")
    if choice == "ask" and (known := memory.fact_about(request.user, assistant, subject)):
        typed = Fact(assistant=assistant, subject=subject, value=value)
        return render(request, "memory/add.html", {"fact": typed, "known": known})
    memory.add_fact(request.user, assistant, subject, value, beside=choice == "keep")
    return redirect(reverse("memory", query={"assistant": slug}))


@require_http_methods(["GET", "POST"])
def edit(request: UserRequest, fact_id: int) -> HttpResponse:
    fact = ownership.fact(request.user, fact_id)
    if request.method == "GET":
        return render(request, "memory/edit.html", {"fact": fact})
    memory.edit_fact(fact, request.POST.get("value", ""))
    messages.success(request, "The fact was changed.")
    return HttpResponseClientRefresh()


@require_POST
def pin(request: UserRequest, fact_id: int) -> HttpResponse:
    memory.pin_fact(ownership.fact(request.user, fact_id), "pinned" in request.POST)
    return HttpResponseClientRefresh()


@require_http_methods(["GET", "POST"])
def forget(request: UserRequest, fact_id: int) -> HttpResponse:
    fact = ownership.fact(request.user, fact_id)
    if request.method == "GET":
        return render(
            request, "memory/forget.html", {"fact": fact, "found": forgetting.repeats_of(fact)}
        )
    forgetting.forget_fact(fact)
    messages.success(request, "The fact was forgotten.")
    return HttpResponseClientRefresh()


@require_http_methods(["GET", "POST"])
def forget_everything(request: UserRequest) -> HttpResponse:
    if request.method == "GET":
        return render(request, "memory/forget_everything.html")
    forgetting.forget_everything(request.user)
    messages.success(request, "Everything was forgotten.")
    return HttpResponseClientRefresh()


@require_POST
def switch(request: UserRequest) -> HttpResponse:
    memory.set_remembers(request.user, "on" in request.POST)
    return HttpResponseClientRefresh()


def _with_earlier_values(
    facts: Sequence[Fact], known: FactQuerySet
) -> list[tuple[Fact, list[Fact]]]:
    values = defaultdict(list)
    for fact in known.filter(subject__in=[fact.subject for fact in facts]):
        values[fact.subject].append(fact)
    return [(fact, values[fact.subject][1:]) for fact in facts]


@require_safe
def check_note(request: UserRequest, message_id: int) -> HttpResponse:
    """The turn again. While its facts are still awaited, it asks for the next check itself."""
    question = ownership.message(request.user, message_id)
    return _turn_of(request, question, checks=number(request.GET, "checks"))


@require_POST
def undo(request: UserRequest, fact_id: int) -> HttpResponse:
    fact = ownership.fact(request.user, fact_id)
    question = fact.source
    forgetting.undo_fact(fact)
    return _turn_of(request, question) if question else redirect("memory")


def _turn_of(request: UserRequest, question: Message, checks: int = 0) -> HttpResponse:
    turns = transcript.turns(question.conversation, [question.turn])
    return render(request, "chat/changes.html", {"turns": turns, "checks": checks})
