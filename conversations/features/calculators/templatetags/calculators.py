"""Drawing a calculator's card from its inputs."""

import json
from functools import lru_cache
from typing import Any

from django import template

from conversations.models import Assistant, Message
from conversations.models.message import turn_of

from ..chart import chart_of
from ..forms import CalculatorForm
from ..kinds import CALCULATORS
from ..kinds.calculator import money
from ..models import Calculation

register = template.Library()
register.filter(money)


@register.filter
def has_calculators(assistant: Assistant | None) -> bool:
    return bool(assistant and CALCULATORS.keys() & assistant.tools)


@register.filter
def has_changed_cards(message: Message) -> bool:
    """Whether a reply in its turn has a card that the user changed."""
    cards = message.conversation.calculations.filter(call__reply__in=turn_of(message))
    return not message.replaced_at and cards.exclude(edited_at=None).exists()


@register.inclusion_tag("calculators/card.html#card")
def calculator_card(card: Calculation) -> dict[str, Any]:
    return {**calculator_result(card), "form": CalculatorForm(CALCULATORS[card.kind], card.inputs)}


@register.inclusion_tag("calculators/card.html#update")
def calculator_result(card: Calculation) -> dict[str, Any]:
    return {"card": card, **_drawn(card.kind, json.dumps(card.inputs))}


@lru_cache(maxsize=16)
def _drawn(kind: str, inputs: str) -> dict[str, Any]:
    """Cached, since each poll of a reply draws its cards again."""
    calculator = CALCULATORS[kind].model_validate_json(inputs)
    result = calculator.calculate()
    return {"title": calculator.title, "result": result, "chart": chart_of(result.lines)}
