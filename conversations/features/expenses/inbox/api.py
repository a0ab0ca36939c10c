"""The API of approvers and payers, and everyone's notices."""

from datetime import datetime
from typing import Any, Literal

from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from ninja import Status
from pydantic import Field

from conversations.api.shapes import PAGE_SIZE, Request, Shape, answers, newest_page, router_for
from conversations.services.files import attachment

from .. import approval, export, notices, shapes
from ..models import Report
from . import queues

router = router_for("inbox")


class Inbox(Shape):
    waiting: list[shapes.Summary]
    to_pay: list[shapes.Summary]
    decided: list[shapes.Summary]
    next: str | None


class FiledReport(shapes.Summary):
    claims: list[shapes.Card]
    decisions: list[str]


class Decision(shapes.Seen):
    decision: Literal["approved", "returned", "rejected", "paid"]
    comment: str = ""


class Paid(shapes.Seen):
    id: int


class Payment(Shape):
    reports: list[Paid] = Field(max_length=PAGE_SIZE)
    reference: str = ""


class NoticeShape(Shape):
    id: int
    report_id: int
    text: str
    at: datetime
    is_seen: bool


class Notices(Shape):
    notices: list[NoticeShape]
    next: str | None


class UpTo(Shape):
    up_to: int


@router.get("/inbox", response=answers({200: Inbox}))
def get_inbox(request: Request, cursor: str | None = None) -> Any:
    """`waiting` and `toPay` hold the 100 that have waited longest. `next` pages `decided`."""
    decided, following = newest_page(queues.decided(request.auth), "changed_at", cursor)
    return {
        "waiting": [*map(shapes.summary_of, queues.waiting(request.auth)[:PAGE_SIZE])],
        "to_pay": [*map(shapes.summary_of, queues.to_pay(request.auth)[:PAGE_SIZE])],
        "decided": [*map(shapes.summary_of, decided)],
        "next": following,
    }


@router.get("/inbox/export", response=answers({200: None}))
def export_overseen(
    request: Request, receipts: bool = False
) -> HttpResponse | StreamingHttpResponse:
    """The claims that you approve or pay, as CSV, or as a ZIP of that with their `receipts`."""
    claims = approval.overseen_claims(request.auth)
    if receipts:
        return attachment(export.archive(claims), "claims.zip", "application/zip")
    return export.download(claims)


@router.get("/inbox/reports/{report_id}", response=answers({200: FiledReport}))
def review_report(request: Request, report_id: int) -> Any:
    return _filed(request, approval.overseen(request.auth, report_id))


@router.post("/inbox/reports/{report_id}/decision", response=answers({200: FiledReport}))
def decide_report(request: Request, report_id: int, body: Decision) -> Any:
    """On each of its claims that waits for it. 409 if `revision` is no longer the report's."""
    report = approval.overseen(request.auth, report_id)
    approval.decide_report(report, body.decision, request.auth, body.revision, body.comment)
    return _filed(request, report)


@router.post("/inbox/claims/{claim_id}/decision", response=answers({200: FiledReport}))
def decide_claim(request: Request, claim_id: int, body: Decision) -> Any:
    """On one line. 409 if `revision` is no longer the claim's."""
    claim = get_object_or_404(approval.overseen_claims(request.auth), pk=claim_id)
    approval.decide(claim, body.decision, request.auth, body.revision, body.comment)
    return _filed(request, Report.objects.get(claims=claim))


@router.post("/inbox/payments", response=answers({204: None}))
def pay_reports(request: Request, body: Payment) -> Status:
    """All of them or none."""
    approval.pay(request.auth, {each.id: each.revision for each in body.reports}, body.reference)
    return Status(204, None)


@router.get("/notices", response=answers({200: Notices}))
def list_notices(request: Request, cursor: str | None = None) -> Any:
    """The newest first."""
    page, following = newest_page(request.auth.notices.all(), "id", cursor)
    return {"notices": [*map(vars, page)], "next": following}


@router.post("/notices/seen", response=answers({204: None}))
def mark_notices_seen(request: Request, body: UpTo) -> Status:
    """The one with this id, and all before it."""
    notices.mark_seen(request.auth, body.up_to)
    return Status(204, None)


def _filed(request: Request, report: Report) -> dict[str, Any]:
    claims = [
        export.ClaimEntry.of_claim(line.claim).model_dump()
        | {"warnings": [line.warning] if line.warning else []}
        for line in queues.lines(report)
    ]
    decisions = approval.decisions_open_to(request.auth, report)
    return shapes.summary_of(report) | {"claims": claims, "decisions": decisions}
