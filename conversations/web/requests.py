"""What the chat views share in reading a request."""

from collections.abc import Callable
from typing import Any, TypeVar

from django import forms
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.http import HttpRequest, QueryDict
from django.views.decorators.cache import never_cache
from django_htmx.middleware import HtmxDetails

from conversations.models import Assistant
from conversations.services.errors import Refused

View = TypeVar("View", bound=Callable[..., Any])


class UserRequest(HttpRequest):
    user: User
    htmx: HtmxDetails


def private(view: View) -> View:
    """For logged-in users only, and never stored by a browser or a proxy."""
    return never_cache(login_required(view))


def parameter(data: QueryDict, name: str, field: forms.Field) -> Any:
    try:
        return field.clean(data.get(name))
    except ValidationError as error:
        raise Refused(f"The parameter {name} is not valid. {error.messages[0]}") from None


def number(data: QueryDict, name: str) -> int:
    return int(parameter(data, name, forms.IntegerField(min_value=0)))


def choice_of_assistant(request: HttpRequest) -> tuple[list[Assistant], Assistant | None]:
    """Every assistant, and the one that the address names, or else the first."""
    by_slug = {assistant.slug: assistant for assistant in Assistant.objects.all()}
    first = next(iter(by_slug.values()), None)
    return list(by_slug.values()), by_slug.get(request.GET.get("assistant", ""), first)
