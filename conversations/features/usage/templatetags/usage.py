from datetime import timedelta
from typing import Any

from django import template
from django.db.models import F, Q, Sum

from .. import allowances
from ..models import DailyUse, today

register = template.Library()


@register.simple_tag
def own_use(user_id: int) -> dict[str, Any]:
    tokens = F("prompt_tokens") + F("reply_tokens")
    recent = DailyUse.objects.filter(user=user_id, day__gt=today() - timedelta(days=30))
    return {
        "allowance": allowances.tokens_of(user_id),
        "renewal": allowances.renewal(),
        **recent.aggregate(
            today=Sum(tokens, filter=Q(day=today()), default=0), month=Sum(tokens, default=0)
        ),
    }
