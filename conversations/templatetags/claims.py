"""The card of a conversation's draft claim."""

from typing import Any

from django import template

from conversations.models import Assistant, Claim, Conversation
from conversations.tools.expenses import DraftClaim
from conversations.web.claims import card

register = template.Library()


@register.filter
def drafts_claims(assistant: Assistant | None) -> bool:
    return assistant is not None and DraftClaim.tool_name in assistant.tools


@register.inclusion_tag("claims/card.html")
def draft_card(conversation: Conversation, out_of_band: bool = False) -> dict[str, Any]:
    draft = Claim.objects.filter(conversation=conversation).first()
    return {**(card(draft) if draft else {}), "out_of_band": out_of_band}
