"""Pages that are found by position, so that each costs the same and none shifts under a reader."""

from typing import Any, TypeVar

from django.core import signing
from django.db.models import Model, Q, QuerySet

from conversations.services.errors import Refused

M = TypeVar("M", bound=Model)

PAGE_SIZE = 100


def newest_page(rows: QuerySet[M], field: str, cursor: str | None) -> tuple[list[M], str | None]:
    """The rows before a cursor, by falling `field`, and the cursor for those before them."""
    if cursor:
        value, pk = _position(cursor, field)
        rows = rows.filter(Q(**{f"{field}__lt": value}) | Q(pk__lt=pk), **{f"{field}__lte": value})
    page = list(rows.order_by(f"-{field}", "-pk")[: PAGE_SIZE + 1])
    if len(page) <= PAGE_SIZE:
        return page, None
    last = page[PAGE_SIZE - 1]
    return page[:PAGE_SIZE], signing.dumps([str(getattr(last, field)), str(last.pk)], salt=field)


def _position(cursor: str, field: str) -> Any:
    try:
        return signing.loads(cursor, salt=field)
    except signing.BadSignature:
        raise Refused("The cursor is not valid. Pass the `next` of an earlier page.") from None
