"""Looking for a turn's facts a few times, ever less often, so that an idle page falls silent."""

from typing import Any

from django import template

from conversations.models import Message

PAUSE_SECONDS = (2, 3, 5, 10, 20, 40)

register = template.Library()


@register.inclusion_tag("chat/turn/check.html", takes_context=True)
def next_check(context: template.Context, question: Message) -> dict[str, Any]:
    made = context.get("checks") or 0
    if made >= len(PAUSE_SECONDS):
        return {}
    return {"question": question, "checks": made + 1, "pause": PAUSE_SECONDS[made]}
