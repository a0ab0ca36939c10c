"""The inbox, and a report as its approver or payer sees it."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from conversations.errors import Refused
from conversations.services.files import attachment
from conversations.web.requests import UserRequest, number, parameter

from .. import approval, export, notices, roles
from ..models import Report, Status
from . import queues

LONGEST_QUEUE = 100
DECIDED_PER_PAGE = 20
NOTICES_SHOWN = 20
TICK = forms.RegexField(r"^[0-9]{1,18}:[0-9]{1,9}$")  # A report's id and its revision.

with_its_form = require_http_methods(["GET", "HEAD", "POST"])


@with_its_form
def inbox(request: UserRequest) -> HttpResponse:
    """A POST marks a batch as paid."""
    if request.method != "POST":
        return _inbox(request)
    try:
        ticks = [parameter({"tick": t}, "tick", TICK) for t in request.POST.getlist("report")]
        seen = {int(pk): int(revision) for pk, revision in (tick.split(":") for tick in ticks)}
        approval.pay(request.user, seen, request.POST.get("reference", ""))
    except Refused as refusal:
        return _inbox(request, refusal)
    paid = "1 report was" if len(seen) == 1 else f"{len(seen)} reports were"
    messages.success(request, f"{paid} marked as paid.")
    return redirect("inbox")


@with_its_form
def review(request: UserRequest, report_id: int) -> HttpResponse:
    """A POST decides on the report, or on the `claim` that it names."""
    report = approval.overseen(request.user, report_id)
    if request.method != "POST":
        return _review(request, report)
    try:
        return _decide(request, report)
    except Refused as refusal:
        return _review(request, approval.overseen(request.user, report_id), refusal)


@require_POST
def mark_seen(request: UserRequest) -> HttpResponse:
    notices.mark_seen(request.user, number(request.POST, "up_to"))
    return redirect("inbox")


@require_safe
def table(request: UserRequest) -> HttpResponse:
    return export.download(approval.overseen_claims(request.user))


@require_safe
def archive(request: UserRequest) -> StreamingHttpResponse:
    pieces = export.archive(approval.overseen_claims(request.user))
    return attachment(pieces, "claims.zip", "application/zip")


def _decide(request: UserRequest, report: Report) -> HttpResponse:
    status, comment = request.POST.get("decision", ""), request.POST.get("comment", "")
    seen = number(request.POST, "revision")
    if "claim" in request.POST:
        claim = get_object_or_404(report.claims.filed(), pk=number(request.POST, "claim"))
        approval.decide(claim, status, request.user, seen, comment)
        messages.success(request, f"{claim} was {Status(status).label.lower()}.")
        return redirect("review_report", report.pk)
    approval.decide_report(report, status, request.user, seen, comment)
    messages.success(request, f"{report} was {Status(status).label.lower()}.")
    return redirect("inbox")


def _inbox(request: UserRequest, refusal: Refused | None = None) -> HttpResponse:
    user = request.user
    told = user.notices.select_related("report")
    context = {
        "has_a_role": roles.has_a_role(user),
        "is_approver": roles.is_approver(user),
        "is_payer": roles.is_payer(user),
        "waiting": Paginator(queues.waiting(user), LONGEST_QUEUE).page(1),
        "to_pay": Paginator(queues.to_pay(user), LONGEST_QUEUE).page(1),
        "page": Paginator(queues.decided(user), DECIDED_PER_PAGE).get_page(request.GET.get("page")),
        "new_notices": list(told.filter(is_seen=False)[:LONGEST_QUEUE]),
        "seen_notices": told.filter(is_seen=True)[:NOTICES_SHOWN],
        "ticks": request.POST.getlist("report"),
    }
    return _render(request, "index", context, refusal)


def _review(request: UserRequest, report: Report, refusal: Refused | None = None) -> HttpResponse:
    decisions, lines = approval.decisions_open_to(request.user, report), queues.lines(report)
    open_lines = {str(line.claim.pk) for line in lines if line.claim.status == Status.SUBMITTED}
    named = request.POST.get("claim")
    is_a_decision = request.POST.get("decision") != Status.PAID
    has_a_box = named in open_lines if named else is_a_decision == (Status.PAID not in decisions)
    context = {
        "report": report,
        "lines": lines,
        "decisions": decisions,
        # What was typed goes back in its box, or is shown apart if that has gone.
        "typed_in": (named or "report") if decisions and has_a_box else None,
    }
    return _render(request, "report", context, refusal)


def _render(
    request: UserRequest, name: str, context: dict[str, Any], refusal: Refused | None
) -> HttpResponse:
    context |= {"refusal": refusal, "comment_length": approval.REASON_LENGTH}
    status = refusal.status if refusal else 200
    return render(request, f"expenses/inbox/{name}.html", context, status=status)
