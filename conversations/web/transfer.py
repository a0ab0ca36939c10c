"""The page for export and import."""

from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_GET
from django_htmx.http import HttpResponseClientRedirect

from conversations.errors import Refused
from conversations.memory.stored import index
from conversations.models import ImportJob
from conversations.models.import_job import State
from conversations.services import ownership, transfer
from conversations.web.requests import UserRequest, number, parameter


def page(request: UserRequest) -> HttpResponse:
    refusal = None
    if request.method == "POST":
        try:
            _act(request)
            return redirect("transfer")
        except Refused as error:
            refusal = error
    context = {"refusal": refusal, "megabytes": transfer.MAX_MEGABYTES, **_progress(request)}
    return render(request, "transfer/page.html", context, status=refusal.status if refusal else 200)


@require_GET
def progress(request: UserRequest) -> HttpResponse:
    context = _progress(request)
    if "importing" in request.GET and not context["is_importing"]:
        return HttpResponseClientRedirect(reverse("transfer"))  # The list of conversations too.
    return render(request, "transfer/progress.html", {**context, "was_indexing": True})


@require_GET
def export_json(request: UserRequest) -> StreamingHttpResponse:
    return transfer.json_download(request.user)


@require_GET
def export_zip(request: UserRequest) -> StreamingHttpResponse:
    return transfer.zip_download(request.user)


@require_GET
def export_markdown(request: UserRequest, conversation_id: UUID) -> StreamingHttpResponse:
    return transfer.markdown_download(ownership.conversation(request.user, conversation_id))


def _progress(request: UserRequest) -> dict[str, Any]:
    job = transfer.latest_import(request.user)
    is_importing = job is not None and job.state in {State.QUEUED, State.RUNNING}
    unindexed = 0 if is_importing else index.unindexed(request.user)
    return {"job": job, "is_importing": is_importing, "unindexed": unindexed}


def _act(request: UserRequest) -> None:
    if "cancel" in request.POST:
        transfer.cancel_import(request.user)
    elif "restores" in request.POST:
        choice = forms.ChoiceField(choices=ImportJob.Restores.choices)
        restores = parameter(request.POST, "restores", choice)
        transfer.confirm_import(request.user, number(request.POST, "job"), restores)
    elif file := request.FILES.get("file"):
        transfer.begin_import(request.user, file)
    else:
        raise Refused("No file was chosen. Choose an export to import.")
