"""Claims in a user's export, and as CSV that a spreadsheet opens properly, alone or with receipts.

Import never reads them, so a file cannot forge an approval.
"""

import codecs
import csv
import datetime
from collections.abc import AsyncIterator
from typing import Self
from uuid import UUID

from django.contrib.auth.models import User
from django.db.models import Prefetch, QuerySet
from django.http import HttpResponse
from django.utils import timezone
from pydantic import BaseModel

from conversations.files import zipping
from conversations.transfer.entries import Entry

from .models import Claim, ClaimQuerySet, ClaimReceipt, ClaimStep, Status
from .models.claims import plain

FORMULA_STARTS = tuple("=+-@＝＋－＠\t\r")
ROWS_PER_QUERY = 500
# Other people's spreadsheets count on their places, so a new one goes at the end.
COLUMNS = [
    *["claim", "claimant", "status", *Claim.FIELDS],
    *["report", "merchant", "approver", "submitted", "approved", "paid"],
    *["payer", "payment_reference", "rate", "quantity", "unit_price", "exchange_rate"],
    *["repaid_amount", "repaid_currency", "reason", "receipts", "report_title"],
]


class StepEntry(BaseModel):
    status: str
    by: str
    at: datetime.datetime
    note: str
    changes: dict[str, list[str]] = {}


class ReceiptEntry(Entry):
    id: int
    name: str


class ClaimEntry(Entry):
    id: int
    session_id: UUID | None = None
    status: str
    category: str
    amount: str
    currency: str
    date: str
    purpose: str
    steps: list[StepEntry]
    revision: int = 0
    report_id: int | None = None
    report_title: str = ""
    merchant: str = ""
    rate: str = ""
    quantity: str = ""
    unit_price: str = ""
    exchange_rate: str = ""
    charged: str = ""
    home_currency: str = ""
    reason: str = ""
    breaches: list[str] = []
    receipts: list[ReceiptEntry] = []

    @classmethod
    def of_claim(cls, claim: Claim) -> Self:
        """It makes no query for a claim that comes from `in_full`."""
        return cls.of(
            claim,
            **claim.as_card(),
            session_id=claim.conversation_id,
            steps=[*map(vars, claim.steps.all())],
            report_title=claim.report.title if claim.report else "",
            unit_price=plain(claim.unit_price),
            breaches=claim.breaches.splitlines(),
            receipts=[{"id": each.pk, "name": each.file.name} for each in claim.receipts.all()],
        )


def claims_of(user: User) -> ClaimQuerySet:
    return in_full(Claim.objects.filter(owner=user))


def in_full(claims: ClaimQuerySet) -> ClaimQuerySet:
    receipts = Prefetch("receipts", _receipts())
    return claims.select_related("owner", "report").prefetch_related("steps", receipts)


def download(claims: ClaimQuerySet) -> HttpResponse:
    response = HttpResponse(
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": 'attachment; filename="claims.csv"'},
    )
    response.write(codecs.BOM_UTF8)  # Without it, Excel assumes a legacy encoding.
    # Quoted, so that a spreadsheet which splits at semicolons finds no formula inside a cell.
    writer = csv.DictWriter(response, COLUMNS, extrasaction="ignore", quoting=csv.QUOTE_ALL)
    writer.writeheader()
    for claim in in_full(claims.filed()).iterator(ROWS_PER_QUERY):
        writer.writerow({name: _inert(cell) for name, cell in _row(claim).items()})
    return response


def archive(claims: ClaimQuerySet) -> AsyncIterator[bytes]:
    """A ZIP of the CSV and of the receipts that its rows name."""
    table = download(claims).content
    receipts = list(_receipts().filter(claim__in=claims.filed()))

    async def whole() -> AsyncIterator[bytes]:
        yield table

    async def members() -> zipping.Members:
        yield "claims.csv", whole()
        for receipt in receipts:
            yield _path(receipt), zipping.content_of(receipt.file)

    return zipping.zipped(members())


def _receipts() -> QuerySet[ClaimReceipt]:
    return ClaimReceipt.objects.select_related("file").defer("preview")


def _path(receipt: ClaimReceipt) -> str:
    return zipping.path("receipts", f"{receipt.claim_id}-{receipt.pk}-{receipt.file.name}")


def _row(claim: Claim) -> dict[str, str]:
    row = claim.as_card() | {
        "claim": str(claim.pk),
        "claimant": claim.claimant,
        "status": claim.status,
        "report": plain(claim.report_id),
        "report_title": claim.report.title if claim.report else "",
        "unit_price": plain(claim.unit_price),
        "receipts": "\n".join(map(_path, claim.receipts.all())),
    }
    if payable := claim.payable:
        repaid = Claim(amount=payable.amount, currency=payable.currency)
        row |= {"repaid_amount": repaid.figure, "repaid_currency": repaid.currency}
    for step in _last_round(claim):
        row[step.status] = str(timezone.localdate(step.at))
        if step.status == Status.PAID:
            row |= {"payer": step.by, "payment_reference": step.note}
        elif step.status in {Status.APPROVED, Status.RETURNED, Status.REJECTED}:
            row["approver"] = step.by
    return row


def _last_round(claim: Claim) -> list[ClaimStep]:
    """Its changes of status, from its latest submission on."""
    steps = [each for each in claim.steps.all() if "status" in each.changes or not each.changes]
    starts = [n for n, step in enumerate(steps) if step.status == Status.SUBMITTED]
    return steps[max(starts, default=0) :]


def _inert(cell: str) -> str:
    return f"'{cell}" if cell.startswith(FORMULA_STARTS) else cell
