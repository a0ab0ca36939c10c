"""Claims in a user's export, and as CSV that a spreadsheet opens properly.

Import never reads them, so a file cannot forge an approval.
"""

import codecs
import csv
import datetime
from typing import Self
from uuid import UUID

from django.contrib.auth.models import User
from django.http import HttpResponse
from pydantic import BaseModel

from conversations.transfer.entries import Entry

from .models import Claim, ClaimQuerySet

FORMULA_STARTS = tuple("=+-@＝＋－＠\t\r")


class StepEntry(BaseModel):
    status: str
    by: str
    at: datetime.datetime
    note: str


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

    @classmethod
    def of_claim(cls, claim: Claim) -> Self:
        others = {"session_id": claim.conversation_id, "steps": [*map(vars, claim.steps.all())]}
        return cls.of(claim, **claim.as_text(), **others)


def claims_of(user: User) -> ClaimQuerySet:
    return Claim.objects.filter(owner=user).prefetch_related("steps")


def download(claims: ClaimQuerySet) -> HttpResponse:
    response = HttpResponse(
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": 'attachment; filename="claims.csv"'},
    )
    response.write(codecs.BOM_UTF8)  # Without it, Excel assumes a legacy encoding.
    # Quoted, so that a spreadsheet which splits at semicolons finds no formula inside a cell.
    writer = csv.writer(response, quoting=csv.QUOTE_ALL)
    writer.writerow(["claim", "claimant", "status", *Claim.FIELDS])
    for claim in claims.filed().select_related("owner").iterator():
        cells = [claim.claimant, claim.status, *claim.as_text().values()]
        writer.writerow([claim.pk, *map(_inert, cells)])
    return response


def _inert(cell: str) -> str:
    return f"'{cell}" if cell.startswith(FORMULA_STARTS) else cell
