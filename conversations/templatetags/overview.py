"""The figures on admin's first page. They are counts and times, and never anyone's words."""

from datetime import timedelta
from math import ceil
from typing import Any

from django import template
from django.db.models import Count, Sum
from django.utils import timezone

from conversations.models import Message, PromptRecord

Status = Message.Status


def figures() -> dict[str, Any]:
    since = timezone.now() - timedelta(days=1)
    failed = Message.objects.filter(status=Status.FAILED, created_at__gte=since)
    records = PromptRecord.objects.filter(created_at__gte=since)
    totals = records.aggregate(
        timed=Count("first_token_after"),
        prompt_tokens=Sum("prompt_tokens", default=0),
        reply_tokens=Sum("reply_tokens", default=0),
    )
    waits = records.exclude(first_token_after=None).order_by("first_token_after")

    def percentile(percent: int) -> Any:
        rank = max(ceil(totals["timed"] * percent / 100), 1)
        return waits.values_list("first_token_after", flat=True)[rank - 1 :].first()

    return {
        "queued": Message.objects.filter(status=Status.QUEUED).count(),
        "streaming": Message.objects.filter(status=Status.STREAMING).count(),
        "failures": list(failed.values_list("error_code").annotate(n=Count("*")).order_by("-n")),
        "first_token": {"median": percentile(50), "95th percentile": percentile(95)},
        **totals,
    }


register = template.Library()
register.simple_tag(figures, name="overview_figures")
