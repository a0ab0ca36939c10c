"""A user's reports: the list, each one's page, and what its buttons send."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from conversations.models.import_job import State
from conversations.web.requests import UserRequest, number

from . import cards, claims, reports, roles, trail
from .models import Report, Status

REPORTS_PER_PAGE = 25


@require_safe
def index(request: UserRequest) -> HttpResponse:
    owned = request.user.reports.exclude(conversation__isnull=False, claims=None)
    page = Paginator(owned.prefetch_related("claims"), REPORTS_PER_PAGE).get_page(
        request.GET.get("page")
    )
    context = {"page": page, "totals": claims.totals(request.user.claims.all())}
    return render(request, "expenses/index.html", context)


@require_POST
def begin(request: UserRequest) -> HttpResponse:
    return redirect(reports.begin(request.user))


@require_safe
def show(request: UserRequest, report_id: int) -> HttpResponse:
    report = reports.owned(request.user, report_id)
    context = cards.of_report(report)
    unread = request.user.files.filter(options__has_key="report").exclude(state=State.DONE)
    waits_for = {Status.SUBMITTED: roles.approvers_of, Status.APPROVED: roles.payers_of}
    context |= {
        "settled": report.claims.exclude(
            pk__in=[card.claim.pk for card in context["cards"]]
        ).order_by("pk"),
        "comments": cards.comments_on(report),
        "unread": [file for file in unread if str(file.options["report"]) == str(report.pk)],
        "waits_for": waits_for[Status(report.status)](report)
        if report.status in waits_for
        else None,
    }
    return render(request, "expenses/report.html", context)


@require_safe
def refresh(request: UserRequest, report_id: int) -> HttpResponse:
    return changed_report(request, reports.owned(request.user, report_id))


@require_POST
def add_claim(request: UserRequest, report_id: int) -> HttpResponse:
    report = reports.owned(request.user, report_id)
    add_blank(report)
    return changed_report(request, report)


@require_POST
def rename(request: UserRequest, report_id: int) -> HttpResponse:
    report = reports.owned(request.user, report_id)
    reports.rename(report, request.POST.get("title", ""))
    return changed_report(request, report)


@require_POST
def submit(request: UserRequest, report_id: int) -> HttpResponse:
    report = reports.owned(request.user, report_id)
    if reports.submit(report, request.POST.get("seen", "")):
        return changed_report(request, report, refused=True)
    messages.success(request, f"{report} was submitted. You can follow it under My claims.")
    return HttpResponseClientRefresh()


@require_POST
def withdraw(request: UserRequest, report_id: int) -> HttpResponse:
    report = reports.owned(request.user, report_id)
    reports.withdraw(report, number(request.POST, "revision"))
    messages.success(request, f"{report} was withdrawn. You can mend it and submit it again.")
    return redirect(report)


@require_http_methods(["GET", "POST"])
def discard(request: UserRequest, report_id: int) -> HttpResponse:
    report = reports.owned(request.user, report_id)
    if request.method == "GET":
        return render(request, "expenses/discard.html", {"report": report})
    reports.discard(report)
    messages.success(request, "The report was discarded.")
    return redirect("claims")


@transaction.atomic
def add_blank(report: Report) -> None:
    """One is enough, however often the button is pressed."""
    trail.lock(report)
    if not report.claims.drafts().filter(entries=None, receipts=None, amount=None).exists():
        reports.add_draft(report)


def fingerprint_of(report: Report) -> str:
    return reports.fingerprint(reports.to_submit(report))


def changed_report(
    request: UserRequest, report: Report, before: str = "", refused: bool = False
) -> HttpResponse:
    """`before` is its fingerprint before the user's own change, which they need not read again."""
    in_chat = bool(report.conversation_id) and str(report.conversation_id) in (
        request.htmx.current_url or ""
    )
    state = {"before": before, "refused": refused, "in_chat": in_chat, "out_of_band": True}
    return render(request, "expenses/editor.html#editor", cards.of_report(report) | state)


urlpatterns = [
    path("claims/", index, name="claims"),
    path("claims/reports/new/", begin, name="begin_report"),
    path("claims/reports/<int:report_id>/", show, name="report"),
    path("claims/reports/<int:report_id>/cards/", refresh, name="report_cards"),
    path("claims/reports/<int:report_id>/add/", add_claim, name="add_claim"),
    path("claims/reports/<int:report_id>/rename/", rename, name="rename_report"),
    path("claims/reports/<int:report_id>/submit/", submit, name="submit_report"),
    path("claims/reports/<int:report_id>/withdraw/", withdraw, name="withdraw_report"),
    path("claims/reports/<int:report_id>/discard/", discard, name="discard_report"),
]
