"""What a file's card and an upload box need to know."""

from datetime import timedelta

from django import template
from django.contrib.auth.models import User
from django.db.models import Q, QuerySet
from django.utils import timezone

from conversations.files import store
from conversations.files.reader import Reader, readers
from conversations.models import StoredFile
from conversations.models.import_job import State

register = template.Library()

RECENT = timedelta(minutes=5)


@register.filter
def reader(file: StoredFile) -> Reader | None:
    return readers().get(file.kind)


@register.filter
def other_readers(file: StoredFile) -> list[Reader]:
    if not file.conversation_id:
        return []
    return [each for each in readers().values() if each.kind != file.kind and each.suits(file)]


@register.filter
def recent_files(user: User, kind: str) -> QuerySet[StoredFile]:
    """Those that an upload box has just taken, or that still want the user."""
    is_news = Q(updated_at__gt=timezone.now() - RECENT) | ~Q(state__in=[State.DONE, State.FAILED])
    return user.files.filter(is_news, kind=kind, conversation=None)


@register.inclusion_tag("files/picker.html")
def file_picker(kind: str = "") -> dict[str, object]:
    taking = [each for each in readers().values() if kind in {"", each.kind}]
    return {
        "suffixes": sorted({suffix for each in taking for suffix in each.suffixes}),
        "max_bytes": store.MAX_BYTES,
        "too_large": store.TOO_LARGE,
    }
