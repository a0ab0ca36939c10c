"""The claim card, and the pages that list and show a user's claims."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from conversations.accounts import time_zones
from conversations.services import conversations, ownership
from conversations.web.requests import UserRequest, number

from . import checks, claims, entries, reports
from .export import download
from .forms import ClaimForm
from .models import Claim

CLAIMS_PER_PAGE = 50


@require_safe
def index(request: UserRequest) -> HttpResponse:
    owned = Claim.objects.filter(owner=request.user)
    page = Paginator(owned, CLAIMS_PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "expenses/index.html", {"page": page, "totals": claims.totals(owned)})


@require_safe
def export(request: UserRequest) -> HttpResponse:
    return download(Claim.objects.filter(owner=request.user))


@require_safe
def show(request: UserRequest, claim_id: int) -> HttpResponse:
    claim = claims.owned(request.user, claim_id)
    context = card(claim) if claim.is_editable else {"claim": claim}
    return render(request, "expenses/claim.html", context)


@require_POST
@transaction.atomic
def start(request: UserRequest, slug: str) -> HttpResponse:
    """A new conversation, with an empty draft."""
    time_zones.suggest(request.user, request.headers.get(time_zones.HEADER, ""))
    conversation = conversations.start(request.user, slug, temporary="temporary" in request.POST)
    claims.open_draft(conversation)
    return redirect(conversation)


@require_POST
def open_draft(request: UserRequest, conversation_id: UUID) -> HttpResponse:
    draft = claims.open_draft(ownership.conversation(request.user, conversation_id))
    return _changed_card(request, draft)


@require_POST
def save(request: UserRequest, claim_id: int) -> HttpResponse:
    claim = claims.owned(request.user, claim_id)
    return _changed_card(request, claim, claims.save_draft(claim, _written(request)))


@require_POST
def submit(request: UserRequest, claim_id: int) -> HttpResponse:
    claim = claims.owned(request.user, claim_id)
    review = claims.submit(claim, _written(request), number(request.POST, "revision"))
    if not review.passes:
        return _changed_card(request, claim, review, refused=True)
    messages.success(request, f"{claim} was submitted. You can follow it under My claims.")
    return HttpResponseClientRefresh()


@require_POST
def withdraw(request: UserRequest, claim_id: int) -> HttpResponse:
    claim = claims.owned(request.user, claim_id)
    claims.withdraw(claim, number(request.POST, "revision"))
    messages.success(request, f"{claim} was withdrawn. You can mend it and submit it again.")
    return redirect(claim)


@require_POST
def discard(request: UserRequest, claim_id: int) -> HttpResponse:
    claim = claims.owned(request.user, claim_id)
    claims.discard(claim)
    messages.success(request, "The draft was discarded.")
    return redirect(claim.conversation or claim.report or "claims")


def card(claim: Claim, review: checks.Review | None = None) -> dict[str, Any]:
    on_card = entries.on_card(claim)
    unclear = {name: on_card[name].text for name in entries.problems(on_card)}
    return {
        "claim": claim,
        "form": ClaimForm(initial=entries.filled(claim, on_card).as_text() | unclear),
        "review": review or reports.review_of(claim),
    }


def _changed_card(
    request: UserRequest, claim: Claim, review: checks.Review | None = None, refused: bool = False
) -> HttpResponse:
    context = {**card(claim, review), "out_of_band": True, "refused": refused}
    return render(request, "expenses/card.html#card", context)


def _written(request: UserRequest) -> dict[str, str]:
    return {name: request.POST.get(name, "") for name in Claim.FIELDS if name in request.POST}


urlpatterns = [
    path("c/<uuid:conversation_id>/claim/", open_draft, name="open_claim"),
    path("claims/", index, name="claims"),
    path("claims/export/", export, name="export_claims"),
    path("claims/start/<slug:slug>/", start, name="start_claim"),
    path("claims/<int:claim_id>/", show, name="claim"),
    path("claims/<int:claim_id>/save/", save, name="save_claim"),
    path("claims/<int:claim_id>/submit/", submit, name="submit_claim"),
    path("claims/<int:claim_id>/withdraw/", withdraw, name="withdraw_claim"),
    path("claims/<int:claim_id>/discard/", discard, name="discard_claim"),
]
