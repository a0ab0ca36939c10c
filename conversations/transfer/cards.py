"""A conversation's cards as plain words, each as it was last changed."""

from collections import defaultdict
from dataclasses import dataclass

from django.db.models import Max

from conversations.models import Calculation, Claim, Conversation


@dataclass(frozen=True)
class Card:
    title: str
    lines: list[str]


def cards_of(conversation: Conversation) -> dict[int | None, list[Card]]:
    """By the id of the message that they follow. Under None are those that precede them all."""
    cards = defaultdict(list)
    for calculation in conversation.calculations.select_related("call"):
        call = calculation.call
        place = call.reply_id if call else _last_message(conversation, turn=calculation.after_turn)
        cards[place].append(_of_calculation(calculation))
    claims = Claim.objects.of_conversation(conversation)
    for claim in claims.annotate(turn=Max("filled_by__turn")).order_by("pk"):
        cards[_last_message(conversation, turn=claim.turn)].append(_of_claim(claim))
    return dict(cards)


def _last_message(conversation: Conversation, turn: int | None) -> int | None:
    messages = conversation.messages.current()
    so_far = messages if turn is None else messages.filter(turn__lte=turn)
    return so_far.values_list("pk", flat=True).last()


def _of_calculation(card: Calculation) -> Card:
    calculator = card.calculator
    result = calculator.calculate()
    figures = [f"{label}: {value}" for label, value in result.figures.items()]
    title = f"{calculator.title} ({card.remark.lower()})" if card.remark else calculator.title
    return Card(title, [result.answer, f"Given: {result.given}", *figures])


def _of_claim(claim: Claim) -> Card:
    fields = [f"{name.capitalize()}: {text}" for name, text in claim.as_text().items() if text]
    return Card(f"{claim} ({claim.status})", fields)
