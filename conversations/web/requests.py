"""What the chat views share in reading a request."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django_htmx.middleware import HtmxDetails

from conversations.errors import Refused
from conversations.models import Assistant


class UserRequest(HttpRequest):
    user: User
    htmx: HtmxDetails


def parameter(data: Mapping[str, object], name: str, field: forms.Field) -> Any:
    try:
        return field.clean(data.get(name))
    except ValidationError as error:
        raise Refused(f"The parameter {name} is not valid. {error.messages[0]}") from None


def number(data: Mapping[str, object], name: str) -> int:
    return int(parameter(data, name, forms.IntegerField(min_value=0)))


def choice_of_assistant(request: HttpRequest) -> tuple[list[Assistant], Assistant | None]:
    """Every assistant, and the one that the address names, or else the first."""
    by_slug = {assistant.slug: assistant for assistant in Assistant.objects.all()}
    first = next(iter(by_slug.values()), None)
    return list(by_slug.values()), by_slug.get(request.GET.get("assistant", ""), first)
