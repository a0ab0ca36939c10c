"""A conversation's report, and the parts of a claim that several pages show."""

from typing import Any

from django import template
from django.db.models import QuerySet

from conversations.finance.money import Money
from conversations.models import Assistant, Conversation, Message
from conversations.text import listed

from .. import cards, entries, reports
from ..models import Claim, ClaimReceipt, Report, Status
from ..receipts import ReceiptReader
from ..tools import DraftClaim

register = template.Library()


@register.filter
def drafts_claims(assistant: Assistant | None) -> bool:
    return assistant is not None and DraftClaim.tool_name in assistant.tools


@register.inclusion_tag("expenses/editor.html#in_chat")
def draft_card(conversation: Conversation, out_of_band: bool = False) -> dict[str, Any]:
    """Until there is another draft, the report that was last filed here stands in its place."""
    claims = Claim.objects.of_conversation(conversation)
    claim = claims.drafts().first() or claims.first()
    report = claim.report if claim else None
    context = cards.of_report(report) if report and report.conversation_id else {"filed": report}
    return {**context, "in_chat": True, "out_of_band": out_of_band}


@register.filter
def claim_fields(message: Message) -> list[tuple[Claim, str]]:
    """Each draft that stands on this message, with the fields that do."""
    losses = []
    for draft in Claim.objects.drafts().filter(entries__source=message).distinct().order_by("pk"):
        given = {
            name for name, each in entries.on_card(draft).items() if each.source_id == message.pk
        }
        if given:
            losses.append(
                (draft, listed([spoken(name) for name in Claim.ON_CARD if name in given]))
            )
    return losses


@register.filter
def claimed(report: Report) -> list[Money]:
    """Without its rejected claims, unless it has no others."""
    priced = [claim for claim in report.claims.all() if claim.currency]
    return reports.total([claim for claim in priced if claim.status != Status.REJECTED] or priced)


@register.simple_tag
def receipt_suffixes() -> str:
    return ",".join(ReceiptReader.suffixes)


@register.filter
def receipts(claim: Claim) -> QuerySet[ClaimReceipt]:
    return claim.receipts.select_related("file").defer("preview")


@register.filter
def spoken(field: str) -> str:
    return field.replace("_", " ")
