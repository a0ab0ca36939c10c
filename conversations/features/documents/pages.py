"""The page of a document that a reply cites."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path
from django.views.decorators.http import require_safe

from conversations.web.requests import UserRequest

from .models import DocumentPassage


@require_safe
def show(request: UserRequest, passage_id: int) -> HttpResponse:
    readable = DocumentPassage.objects.readable_by(request.user.pk)
    cited = get_object_or_404(readable, pk=passage_id)
    page = readable.filter(document=cited.document_id, page=cited.page)
    return render(request, "documents/page.html", {"cited": cited, "passages": page})


urlpatterns = [path("documents/passages/<int:passage_id>/", show, name="document_passage")]
