"""Parts of the frame around every logged-in page."""

from datetime import timedelta
from typing import Any

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from conversations.models import Conversation
from conversations.web.conversation_list import first_page

register = template.Library()


@register.inclusion_tag("chat/list.html", takes_context=True)
def conversation_list(context: template.Context) -> dict[str, Any]:
    owned = Conversation.objects.owned_by(context["request"].user)
    return {**first_page(owned), "open": context.get("conversation")}


@register.simple_tag
def icon(name: str) -> SafeString:
    return format_html('<svg class="icon" aria-hidden="true"><use href="#icon-{}"/></svg>', name)


@register.filter
def minutes(duration: timedelta) -> int:
    return duration // timedelta(minutes=1)
