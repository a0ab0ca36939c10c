"""A receipt's picture and its file, for its owner and for those who approve or pay its claim."""

from django.contrib.auth.models import User
from django.db.models import Q
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from django.views.decorators.http import require_safe

from conversations.services import files
from conversations.web.requests import UserRequest

from . import roles
from .models import Claim, ClaimReceipt


@require_safe
def preview(request: UserRequest, receipt_id: int) -> HttpResponse:
    return HttpResponse(bytes(_visible(request.user, receipt_id).preview), "image/jpeg")


@require_safe
def download(request: UserRequest, receipt_id: int) -> StreamingHttpResponse:
    return files.download(_visible(request.user, receipt_id).file)


def _visible(user: User, receipt_id: int) -> ClaimReceipt:
    overseen = Claim.objects.filed().filter(report__in=roles.overseen_by(user))
    return get_object_or_404(
        ClaimReceipt, Q(claim__owner=user) | Q(claim__in=overseen), pk=receipt_id
    )


urlpatterns = [
    path("claims/receipts/<int:receipt_id>/", preview, name="receipt_preview"),
    path("claims/receipts/<int:receipt_id>/file/", download, name="receipt_file"),
]
