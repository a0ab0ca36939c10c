"""The Memory page: what each assistant knows about the user, and changing it."""

from collections import defaultdict
from collections.abc import Sequence

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from conversations.models import Assistant, Fact, Profile
from conversations.models.fact import FactQuerySet
from conversations.services import memory, ownership
from conversations.web.requests import UserRequest, choice_of_assistant, private

PAGE_SIZE = 20


@private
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


@private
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


@private
@require_http_methods(["GET", "POST"])
def edit(request: UserRequest, fact_id: int) -> HttpResponse:
    fact = ownership.fact(request.user, fact_id)
    if request.method == "GET":
        return render(request, "memory/edit.html", {"fact": fact})
    memory.edit_fact(fact, request.POST.get("value", ""))
    messages.success(request, "The fact was changed.")
    return HttpResponseClientRefresh()


@private
@require_POST
def pin(request: UserRequest, fact_id: int) -> HttpResponse:
    memory.pin_fact(ownership.fact(request.user, fact_id), "pinned" in request.POST)
    return HttpResponseClientRefresh()


@private
@require_http_methods(["GET", "POST"])
def forget(request: UserRequest, fact_id: int) -> HttpResponse:
    fact = ownership.fact(request.user, fact_id)
    if request.method == "GET":
        return render(
            request, "memory/forget.html", {"fact": fact, "found": memory.repeats_of(fact)}
        )
    memory.forget_fact(fact)
    messages.success(request, "The fact was forgotten.")
    return HttpResponseClientRefresh()


@private
@require_http_methods(["GET", "POST"])
def forget_everything(request: UserRequest) -> HttpResponse:
    if request.method == "GET":
        return render(request, "memory/forget_everything.html")
    memory.forget_everything(request.user)
    messages.success(request, "Everything was forgotten.")
    return HttpResponseClientRefresh()


@private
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
