"""Every step of a claim, over HTTP. This part is the claimant's; see also `inbox.api`."""

from typing import Any

from asgiref.sync import sync_to_async
from django.db import transaction
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from ninja import File, Form, Status, UploadedFile
from pydantic.alias_generators import to_camel

from conversations.api.files import FileShape, uploaded
from conversations.api.shapes import Request, answers, newest_page, router_for
from conversations.errors import Conflict, Refused
from conversations.services import files

from . import approval, claims, export, forms, reports, shapes, trail
from .checks import Review
from .export import ClaimEntry, claims_of
from .inbox.api import router as inbox
from .models import Claim, ClaimReceipt, Report
from .receipts import SUBMITTED, ReceiptReader

router = router_for("claims")
router.add_router("", inbox)

UPLOADED = answers({201: shapes.Scanned, 202: FileShape})


@router.get("/claims", response=answers({200: shapes.Claims}))
def list_claims(request: Request, cursor: str | None = None) -> Any:
    """The newest first, drafts included."""
    page, following = newest_page(claims_of(request.auth), "id", cursor)
    return {
        "claims": [ClaimEntry.of_claim(claim).model_dump() for claim in page],
        "next": following,
    }


@router.post("/claims", response=answers({201: shapes.Card}))
@transaction.atomic
def create_claim(request: Request, body: shapes.NewClaim) -> Status:
    """A draft, which may lack fields. Without `reportId` it joins the latest open report."""
    user, named = request.auth, body.report_id
    claim = reports.add_draft(
        reports.open_for(user) if named is None else reports.owned(user, named)
    )
    _write(claim, body)
    return Status(201, _card(claim))


@router.post("/claims/scan", response=UPLOADED)
async def scan_receipt(
    request: Request,
    file: File[UploadedFile],
    report_id: int | None = Form(None, alias="reportId"),
) -> HttpResponse:
    """A draft, from a photo or a PDF."""
    if report_id is not None:
        await sync_to_async(reports.owned)(request.auth, report_id)
    return await uploaded(request, file, ReceiptReader.kind, options={"report": report_id})


@router.get("/claims/export", response=answers({200: None}))
def export_claims(request: Request) -> HttpResponse:
    """Your filed claims, as CSV."""
    return export.download(Claim.objects.filter(owner=request.auth))


@router.get("/claims/{claim_id}", response=answers({200: shapes.Card}))
def get_claim(request: Request, claim_id: int) -> Any:
    return _card(claims.owned(request.auth, claim_id))


@router.patch("/claims/{claim_id}", response=answers({200: shapes.Card}))
@transaction.atomic
def change_claim(request: Request, claim_id: int, body: shapes.Written) -> Any:
    """Only the fields that are sent. Null empties one."""
    claim = claims.owned(request.auth, claim_id)
    _write(claim, body)
    return _card(claim)


@router.delete("/claims/{claim_id}", response=answers({204: None}))
def discard_claim(request: Request, claim_id: int) -> Status:
    """A draft is deleted. A claim that was sent back or withdrawn only leaves its report."""
    claim = claims.owned(request.auth, claim_id)
    if claim.revision and claim.is_editable:
        claims.take_out(claim)
    else:
        claims.discard(claim)
    return Status(204, None)


@router.post("/claims/{claim_id}/receipts", response=UPLOADED)
async def add_receipt(request: Request, claim_id: int, file: File[UploadedFile]) -> HttpResponse:
    """What is read on it fills the fields that are empty."""
    claim = await sync_to_async(claims.owned)(request.auth, claim_id)
    if not claim.is_editable:
        raise Conflict(SUBMITTED)
    return await uploaded(request, file, ReceiptReader.kind, options={"claim": claim.pk})


@router.get("/receipts/{receipt_id}", response=answers({200: None}))
def download_receipt(request: Request, receipt_id: int) -> StreamingHttpResponse:
    """Your own, or one of a filed claim that you approve or pay."""
    visible = Claim.objects.filter(owner=request.auth) | approval.overseen_claims(request.auth)
    return files.download(get_object_or_404(ClaimReceipt, pk=receipt_id, claim__in=visible).file)


@router.delete("/receipts/{receipt_id}", response=answers({204: None}))
def remove_receipt(request: Request, receipt_id: int) -> Status:
    """A draft that was made from it goes too."""
    files.remove(get_object_or_404(ClaimReceipt, pk=receipt_id, claim__owner=request.auth).file)
    return Status(204, None)


@router.get("/reports", response=answers({200: shapes.Reports}))
def list_reports(request: Request, cursor: str | None = None) -> Any:
    """The newest first."""
    owned = request.auth.reports.select_related("owner").prefetch_related("claims")
    page, following = newest_page(owned, "id", cursor)
    return {"reports": [*map(shapes.summary_of, page)], "next": following}


@router.post("/reports", response=answers({201: shapes.OwnReport}))
def create_report(request: Request, body: shapes.Title) -> Status:
    return Status(201, _report(reports.begin(request.auth, body.title)))


@router.get("/reports/{report_id}", response=answers({200: shapes.OwnReport}))
def get_report(request: Request, report_id: int) -> Any:
    return _report(reports.owned(request.auth, report_id))


@router.patch("/reports/{report_id}", response=answers({200: shapes.OwnReport}))
def rename_report(request: Request, report_id: int, body: shapes.Title) -> Any:
    report = reports.owned(request.auth, report_id)
    reports.rename(report, body.title)
    return _report(report)


@router.delete("/reports/{report_id}", response=answers({204: None}))
def discard_report(request: Request, report_id: int) -> Status:
    """One that was never submitted, with its drafts."""
    reports.discard(reports.owned(request.auth, report_id))
    return Status(204, None)


@router.post("/reports/{report_id}/submit", response=answers({200: shapes.OwnReport}))
def submit_report(request: Request, report_id: int, fingerprint: str | None = None) -> Any:
    """All of its claims or none. With its `fingerprint`, only if they are as you read them."""
    report = reports.owned(request.auth, report_id)
    if stopping := reports.submit(report, fingerprint):
        raise Refused(" ".join(f"{claim}: {_why(review)}" for claim, review in stopping.items()))
    return _report(report)


@router.post("/reports/{report_id}/withdraw", response=answers({200: shapes.OwnReport}))
def withdraw_report(request: Request, report_id: int, body: shapes.Seen) -> Any:
    report = reports.owned(request.auth, report_id)
    reports.withdraw(report, body.revision)
    return _report(report)


def _write(claim: Claim, body: shapes.Written) -> None:
    """A page keeps a value that cannot be read, for the user to mend. A script is refused."""
    written = body.model_dump(include=set(Claim.ON_CARD), exclude_unset=True)
    trail.lock(claim)
    if unclear := forms.fill(reports.as_it_would_go(claim), written, claim.profile.today()):
        raise Refused(" ".join(f"{to_camel(name)}: {why}" for name, why in unclear.items()))
    claims.save_draft(claim, written)


def _why(review: Review) -> str:
    needed = [f"Still needed: {', '.join(review.missing)}."] if review.missing else []
    return " ".join([*review.objections.values(), *review.breaches, *needed])


def _card(claim: Claim) -> dict[str, Any]:
    if not claim.is_editable:
        return ClaimEntry.of_claim(claim).model_dump()
    review = reports.review_of(claim)
    return ClaimEntry.of_claim(reports.as_it_would_go(claim)).model_dump() | {
        "missing": [*map(to_camel, review.missing)],
        "objections": {to_camel(name): why for name, why in review.objections.items()},
        "breaches": review.breaches,
        "warnings": [review.warning] if review.warning else [],
    }


def _report(report: Report) -> dict[str, Any]:
    lines = export.in_full(Claim.objects.filter(report=report)).order_by("pk")
    return shapes.summary_of(report) | {
        "claims": [*map(_card, lines)],
        "fingerprint": reports.fingerprint(reports.to_submit(report)),
    }
