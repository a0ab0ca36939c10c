"""Claims as CSV that a spreadsheet opens properly."""

import codecs
import csv

from django.http import HttpResponse

from conversations.models.claim import Claim, ClaimQuerySet

FORMULA_STARTS = tuple("=+-@＝＋－＠\t\r")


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
