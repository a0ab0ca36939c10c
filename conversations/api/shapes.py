"""What the routes have in common: the token, camelCase, errors and pages."""

from typing import Any, TypeVar

from django.contrib.auth.models import User
from django.core import signing
from django.db.models import Model, Q, QuerySet
from django.http import HttpRequest
from ninja import Router, Schema
from ninja.responses import codes_4xx
from ninja.security import HttpBearer
from pydantic import ConfigDict
from pydantic.alias_generators import to_camel

from conversations.accounts import access, time_zones
from conversations.errors import Refused
from conversations.models.accounts import Scope

M = TypeVar("M", bound=Model)

PAGE_SIZE = 100


class Request(HttpRequest):
    """A request that has passed TokenAuth."""

    auth: User


class TokenAuth(HttpBearer):
    def __init__(self, scope: Scope = Scope.ALL) -> None:
        super().__init__()
        self.scope = scope

    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        only_reading = request.method == "GET"
        user = access.user_with_token(token.strip(), self.scope, only_reading=only_reading)
        if user and (zone := request.headers.get(time_zones.HEADER)):
            time_zones.choose(user, zone)
        return user


class Shape(Schema):
    """snake_case in Python, camelCase in JSON."""

    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True)


class Problem(Shape):
    detail: str


def router_for(subject: str, scope: Scope = Scope.ALL) -> Router:
    return Router(tags=[subject], by_alias=True, auth=TokenAuth(scope))


def answers(shapes: dict[int, Any]) -> dict[Any, Any]:
    return {**shapes, codes_4xx | {413, 422}: Problem}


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
