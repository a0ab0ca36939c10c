"""Features' cards, as entries of a file and as plain words."""

from collections import defaultdict
from dataclasses import dataclass
from typing import ClassVar

from conversations.models import Card, Conversation
from conversations.seam import features
from conversations.transfer.entries import Entry, Moment, TurnNumber


class CardEntry(Entry):
    """In a file, a call has it under its table's name, and a conversation under the plural."""

    table: ClassVar[type[Card]]

    after_turn: TurnNumber = 0
    forgotten: bool = False
    created_at: Moment
    edited_at: Moment | None = None


@dataclass(frozen=True)
class CardText:
    title: str
    lines: list[str]
    reply_id: int | None = None
    after_turn: int | None = None
    """Its place, if no reply has it. Without either, it comes last."""


def cards_of(conversation: Conversation) -> dict[int | None, list[CardText]]:
    """By the id of the message that they follow. Under None are those that precede them all."""
    cards = defaultdict(list)
    for feature in features():
        for card in feature.as_text(conversation):
            cards[card.reply_id or _last_message(conversation, card.after_turn)].append(card)
    return dict(cards)


def _last_message(conversation: Conversation, turn: int | None) -> int | None:
    messages = conversation.messages.current()
    so_far = messages if turn is None else messages.filter(turn__lte=turn)
    return so_far.values_list("pk", flat=True).last()
