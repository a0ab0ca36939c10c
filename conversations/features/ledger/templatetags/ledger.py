"""What the form that asks about a statement needs."""

from itertools import zip_longest
from typing import Any

from django import template

from ..forms import ROLES

register = template.Library()


@register.filter
def column_titles(shown: dict[str, Any]) -> list[str]:
    columns = zip_longest(shown["header"], *shown["rows"])
    return [title or f"Column {number}" for number, (title, *_) in enumerate(columns, 1)]


@register.simple_tag
def column_roles() -> tuple[str, ...]:
    return ROLES
