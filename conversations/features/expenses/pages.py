"""A user's claims one by one: each one's page, and what its card sends."""

from uuid import UUID

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from conversations.accounts import time_zones
from conversations.services import conversations, ownership
from conversations.web.policy import first_choices
from conversations.web.requests import UserRequest, number

from . import cards, claims, reports, trail
from .export import download
from .models import Claim
from .report_pages import add_blank, changed_report, fingerprint_of


@require_safe
def export(request: UserRequest) -> HttpResponse:
    return download(Claim.objects.filter(owner=request.user))


@require_safe
def show(request: UserRequest, claim_id: int) -> HttpResponse:
    claim = claims.owned(request.user, claim_id)
    context = cards.of_claim(claim) if claim.is_editable else {"claim": claim}
    return render(request, "expenses/claim.html", context)


@require_safe
def refresh(request: UserRequest, claim_id: int) -> HttpResponse:
    return _changed_card(request, claims.owned(request.user, claim_id))


@require_POST
@transaction.atomic
def start(request: UserRequest, slug: str) -> HttpResponse:
    """A new conversation, with an empty draft."""
    time_zones.suggest(request.user, request.headers.get(time_zones.HEADER, ""))
    conversation = conversations.start(
        request.user, slug, temporary="temporary" in request.POST, **first_choices(request)
    )
    claims.open_draft(conversation)
    return redirect(conversation)


@require_POST
def open_draft(request: UserRequest, conversation_id: UUID) -> HttpResponse:
    conversation = ownership.conversation(request.user, conversation_id)
    report = reports.open_for(request.user, conversation)
    if "another" in request.POST or not report.claims.exists():
        add_blank(report)
    return changed_report(request, report)


@require_POST
@transaction.atomic
def save(request: UserRequest, claim_id: int) -> HttpResponse:
    claim = claims.owned(request.user, claim_id)
    trail.lock(claim)
    report = None if "alone" in request.GET else claim.report
    before = fingerprint_of(report) if report else ""
    claims.save_draft(claim, _written(request))
    return (
        changed_report(request, report, before=before) if report else _changed_card(request, claim)
    )


@require_POST
def submit(request: UserRequest, claim_id: int) -> HttpResponse:
    claim = claims.owned(request.user, claim_id)
    review = claims.submit(claim, _written(request), number(request.POST, "revision"))
    if not review.passes:
        return _changed_card(request, claim, refused=True)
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


@require_POST
def take_out(request: UserRequest, claim_id: int) -> HttpResponse:
    claim = claims.owned(request.user, claim_id)
    former = claim.report
    claims.take_out(claim)
    messages.success(request, f"{claim} was taken out. It is now in {claim.report}.")
    return redirect(former or "claims")


def _changed_card(request: UserRequest, claim: Claim, refused: bool = False) -> HttpResponse:
    context = {**cards.of_claim(claim), "out_of_band": True, "refused": refused}
    return render(request, "expenses/card.html#alone", context)


def _written(request: UserRequest) -> dict[str, str]:
    return {name: request.POST.get(name, "") for name in Claim.ON_CARD if name in request.POST}


urlpatterns = [
    path("c/<uuid:conversation_id>/claim/", open_draft, name="open_claim"),
    path("claims/export/", export, name="export_claims"),
    path("claims/start/<slug:slug>/", start, name="start_claim"),
    path("claims/<int:claim_id>/", show, name="claim"),
    path("claims/<int:claim_id>/card/", refresh, name="claim_card"),
    path("claims/<int:claim_id>/take-out/", take_out, name="take_out_claim"),
    path("claims/<int:claim_id>/save/", save, name="save_claim"),
    path("claims/<int:claim_id>/submit/", submit, name="submit_claim"),
    path("claims/<int:claim_id>/withdraw/", withdraw, name="withdraw_claim"),
    path("claims/<int:claim_id>/discard/", discard, name="discard_claim"),
]
