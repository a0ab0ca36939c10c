"""The inbox's link in the sidebar, and a report's total."""

from django import template
from django.contrib.auth.models import User
from django.db.models import Count, Q

from .. import reports, roles
from ..models import Report
from ..models.claims import plain

register = template.Library()
register.filter(reports.at_stake)
register.filter(plain)


@register.simple_tag
def new_notices(user: User) -> int | None:
    """None for someone who has no use for an inbox."""
    told = user.notices.aggregate(all=Count("pk"), new=Count("pk", filter=Q(is_seen=False)))
    return told["new"] if told["all"] or roles.has_a_role(user) else None


@register.filter
def tick(report: Report) -> str:
    """With its revision, so that what is paid is what was shown."""
    return f"{report.pk}:{report.revision}"
