"""A file as a receipt: scanned apart, and kept with the draft that it fills in."""

from hashlib import sha256
from typing import Any, TypeVar

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404

from conversations.errors import Conflict
from conversations.files.apart import apart
from conversations.files.errors import Unreadable, WrongKind
from conversations.files.reader import Outcome, Progress, Reader
from conversations.models import Profile, StoredFile
from conversations.models.accounts import digest_of
from conversations.text import listed, one_line

from . import claims, entries, reports, trail
from .models import Claim, ExpensePolicy, Report, Status
from .models.claims import plain
from .scanning.scan import Scan
from .tools import DraftClaim

Row = TypeVar("Row", Claim, Report)

SCANNER = f"{__package__}.scanning.reading:read"
TOLD = ("merchant", "date", "amount", "currency")
MERCHANT_START = 6
GONE = "The claim or report that it was for is not there. Reload the page, and add it again."
ON_RECORD = "This is the receipt of a claim that is {}, so it stays on record."
SUBMITTED = "The claim has been submitted. Withdraw it to add a receipt."


class ReceiptReader(Reader):
    kind = "receipt"
    label = "a receipt"
    suffixes = (".jpg", ".jpeg", ".png", ".heic", ".heif", ".webp", ".pdf")
    expires = False

    def suits(self, file: StoredFile) -> bool:
        return bool(file.conversation and DraftClaim.tool_name in file.conversation.assistant.tools)

    def read(self, file: StoredFile, data: bytes, progress: Progress) -> Outcome:
        if not (owner := file.owner):
            raise Unreadable("A receipt is a user's own. Add it under My claims.")
        if filed := Claim.objects.filter(receipts__file=file).first():
            return _outcome(filed)  # It was submitted while an interrupted reading waited.
        claim = _named(file, "claim", owner.claims.all())
        report = _named(file, "report", owner.reports.all())
        today, currency = Profile.of(owner.pk).today(), ExpensePolicy.current().currency
        scan: Scan = apart(SCANNER, data, today, currency)
        if not (scan.is_receipt or file.is_kind_chosen) and b"%PDF-" in data[:1024]:
            raise WrongKind("This does not look like a receipt. Add it under My claims if it is.")
        try:
            with transaction.atomic():
                claim = claim or reports.add_draft(
                    report or reports.open_for(owner, file.conversation)
                )
                trail.lock(claim)
                progress(100)
                _attach(claim, owner, file, sha256(data).hexdigest(), scan)
                return _outcome(claim)
        except Http404:
            raise Unreadable(GONE) from None

    @transaction.atomic
    def undo(self, file: StoredFile) -> None:
        if not (claim := Claim.objects.filter(receipts__file=file.pk).first()):
            return
        trail.lock(claim)
        if not claim.is_editable:
            if file.is_at_work and file.attempt > 1:
                return
            raise Conflict(ON_RECORD.format(claim.status))
        trail.note_change(claim, reports.owner_of(claim), "receipt", file.name, "")
        claim.receipts.filter(file=file.pk).delete()
        is_its_own = claim.status == Status.DRAFT and not file.options.get("claim")
        if is_its_own and not claim.receipts.exists():
            claims.discard(claim)


def _named(file: StoredFile, option: str, owned: QuerySet[Row]) -> Row | None:
    if not (given := str(file.options.get(option) or "")):
        return None
    if not (given.isdecimal() and (row := owned.filter(pk=int(given)).first())):
        raise Unreadable(GONE)
    return row


def _attach(claim: Claim, owner: User, file: StoredFile, digest: str, scan: Scan) -> None:
    if not claim.is_editable:
        raise Conflict(SUBMITTED)
    claim.receipts.create(file=file, digest=digest, likeness=_likeness(scan), preview=scan.preview)
    trail.note_change(claim, owner, "receipt", "", file.name)
    if claim.status != Status.DRAFT:  # A filed claim outlives every conversation.
        StoredFile.objects.filter(pk=file.pk).update(conversation=None)
    entries.take_scan(claim, _for_empty_fields(claim, scan))


def _for_empty_fields(claim: Claim, scan: Scan) -> dict[str, str]:
    merchant = one_line(scan.merchant, Claim.MERCHANT_LENGTH)
    scanned = {
        "merchant": merchant,
        "purpose": merchant,
        "category": scan.category,
        "date": plain(scan.date),
        "amount": plain(scan.total),
        "currency": scan.currency,
    }
    on_card = entries.on_card(claim)
    held = entries.filled(claim, on_card).as_card() | entries.problems(on_card)
    if held["currency"] and scan.currency not in {"", held["currency"]}:
        del scanned["amount"]  # Or it would stand beside another currency than its own.
    if held["amount"] and claim.amount != scan.total:
        del scanned["currency"]
    return {name: text for name, text in scanned.items() if text and not held[name]}


def _likeness(scan: Scan) -> str:
    """The same for another photo of one receipt."""
    start = "".join(filter(str.isalnum, scan.merchant.casefold()))[:MERCHANT_START]
    is_whole = scan.date and scan.total and start
    return digest_of(f"{scan.date} {plain(scan.total)} {start}") if is_whole else ""


def _outcome(claim: Claim) -> Outcome:
    card, warning = reports.as_it_would_go(claim).as_card(), reports.review_of(claim).warning
    result: dict[str, Any] = {
        "id": claim.pk,
        "reportId": claim.report_id,
        "status": claim.status,
        **{name: card[name] or None for name in [*TOLD, "category"]},
        "warning": warning or None,
    }
    # The values are left to the card, so that none is kept here once it is mended or forgotten.
    unsure = listed([name for name in TOLD if not card[name]])
    advice = f"Fill in the {unsure}, which could not be read." if unsure else "Check it there."
    return Outcome(f"Added to claim {claim.pk}. {advice}", result)
