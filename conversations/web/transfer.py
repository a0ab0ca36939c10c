"""The page for export and import."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_GET

from conversations.recall import index
from conversations.services import ownership, transfer
from conversations.services.errors import Refused
from conversations.web.requests import UserRequest, private


@private
def page(request: UserRequest) -> HttpResponse:
    refusal = None
    if request.method == "POST":
        try:
            return _import(request)
        except Refused as error:
            refusal = error
    context = {
        "refusal": refusal,
        "megabytes": transfer.MAX_MEGABYTES,
        "unindexed": index.unindexed(request.user),
    }
    return render(request, "transfer/page.html", context, status=refusal.status if refusal else 200)


@private
@require_GET
def progress(request: UserRequest) -> HttpResponse:
    context = {"unindexed": index.unindexed(request.user), "was_indexing": True}
    return render(request, "transfer/progress.html", context)


@private
@require_GET
def export_json(request: UserRequest) -> StreamingHttpResponse:
    return transfer.json_download(request.user)


@private
@require_GET
def export_markdown(request: UserRequest, conversation_id: UUID) -> StreamingHttpResponse:
    return transfer.markdown_download(ownership.conversation(request.user, conversation_id))


def _import(request: UserRequest) -> HttpResponse:
    file = request.FILES.get("file")
    if file is None:
        raise Refused("No file was chosen. Choose an export to import.")
    count = len(transfer.import_file(request.user, file))
    messages.success(request, f"Imported {count:,} conversation{pluralize(count)}.")
    return redirect("transfer")
