"""What the routes' shapes have in common."""

from typing import Any

from ninja import Router, Schema
from ninja.responses import codes_4xx
from pydantic import ConfigDict
from pydantic.alias_generators import to_camel


class Shape(Schema):
    """snake_case in Python, camelCase in JSON."""

    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True)


class Problem(Shape):
    detail: str


def router_for(subject: str) -> Router:
    return Router(tags=[subject], by_alias=True)


def answers(shapes: dict[int, Any]) -> dict[Any, Any]:
    return {**shapes, codes_4xx | {413, 422}: Problem}
