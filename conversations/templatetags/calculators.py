"""Drawing a calculator's card from its inputs."""

import json
from functools import lru_cache
from typing import Any

from django import template

from conversations.finance.calculators import CALCULATORS
from conversations.finance.chart import chart_of
from conversations.finance.result import money
from conversations.models import Assistant, Calculation, Message
from conversations.web.calculator_form import form_for

register = template.Library()
register.filter(money)


@register.filter
def has_calculators(assistant: Assistant | None) -> bool:
    return bool(assistant and CALCULATORS.keys() & assistant.tools)


@register.filter
def has_changed_cards(message: Message) -> bool:
    """Whether a reply in its turn has a card that the user changed."""
    cards = message.conversation.calculations.filter(call__reply__turn=message.turn)
    return not message.replaced_at and cards.exclude(edited_at=None).exists()


@register.inclusion_tag("calculators/card.html")
def calculator_card(card: Calculation) -> dict[str, Any]:
    return {**calculator_result(card), "form": form_for(CALCULATORS[card.kind], card.inputs)}


@register.inclusion_tag("calculators/update.html")
def calculator_result(card: Calculation) -> dict[str, Any]:
    return {"card": card, **_drawn(card.kind, json.dumps(card.inputs))}


@lru_cache(maxsize=16)
def _drawn(kind: str, inputs: str) -> dict[str, Any]:
    """Cached, since each poll of a reply draws its cards again."""
    calculator = CALCULATORS[kind].model_validate_json(inputs)
    result = calculator.calculate()
    return {"title": calculator.title, "result": result, "chart": chart_of(result.lines)}
