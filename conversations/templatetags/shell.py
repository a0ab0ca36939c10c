"""Parts of the frame around every logged-in page, and the places where features add to it."""

from datetime import timedelta
from typing import Any

from django import template
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.timesince import timesince

from conversations.models import Conversation
from conversations.seam import features
from conversations.web.pages import first_page

register = template.Library()


@register.inclusion_tag("chat/list.html", takes_context=True)
def conversation_list(context: template.Context) -> dict[str, Any]:
    owned = Conversation.objects.owned_by(context["request"].user).in_sidebar()
    return {**first_page(owned), "open": context.get("conversation")}


@register.simple_tag(takes_context=True)
def slot(context: template.Context, name: str) -> SafeString:
    """What the features add at this place. Their templates see the same context."""
    assert context.template
    names = [feature.slots[name] for feature in features() if name in feature.slots]
    parts = map(context.template.engine.get_template, names)
    return SafeString("".join(part.render(context) for part in parts))


@register.simple_tag
def icon(name: str) -> SafeString:
    return format_html('<svg class="icon" aria-hidden="true"><use href="#icon-{}"/></svg>', name)


@register.filter
def short_model(name: str) -> str:
    """Without where it is from."""
    return name.rpartition("/")[2]


@register.filter
def span(duration: timedelta) -> str:
    now = timezone.now()
    return timesince(now - duration, now)


@register.filter
def minutes(duration: timedelta) -> int:
    return duration // timedelta(minutes=1)
