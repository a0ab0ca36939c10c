"""The card of a conversation's draft claim."""

from typing import Any

from django import template
from django.db.models import QuerySet

from conversations.models import Assistant, Conversation, Message
from conversations.text import listed

from .. import entries
from ..models import Claim, ClaimReceipt
from ..pages import card
from ..tools import DraftClaim

register = template.Library()


@register.filter
def drafts_claims(assistant: Assistant | None) -> bool:
    return assistant is not None and DraftClaim.tool_name in assistant.tools


@register.inclusion_tag("expenses/card.html#card")
def draft_card(conversation: Conversation, out_of_band: bool = False) -> dict[str, Any]:
    """Until there is another draft, the claim that was last filed here stands in its place."""
    claim = Claim.objects.of_conversation(conversation).first()
    context = card(claim) if claim and claim.conversation_id else {"filed": claim}
    return {**context, "out_of_band": out_of_band}


@register.filter
def claim_fields(message: Message) -> str:
    """Those of the draft that stand on this message."""
    draft = Claim.objects.filter(conversation=message.conversation_id).first()
    on_card = entries.on_card(draft) if draft else {}
    given = {name for name, entry in on_card.items() if entry.source_id == message.pk}
    return listed([name for name in Claim.FIELDS if name in given])


@register.filter
def receipts(claim: Claim) -> QuerySet[ClaimReceipt]:
    return claim.receipts.select_related("file").defer("preview")


@register.filter
def spoken(field: str) -> str:
    return field.replace("_", " ")
