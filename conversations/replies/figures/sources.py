"""What a figure can come from, and how a reply points to it."""

from enum import StrEnum
from typing import NamedTuple

from django.db.models import QuerySet

from conversations.models import Calculation, Claim, Fact, Message

Source = Message | Fact | Calculation | Claim


class SourceKind(StrEnum):
    MESSAGE = "message"
    FACT = "fact"
    CALCULATION = "calculation"
    CLAIM = "claim"


class Pointer(NamedTuple):
    kind: SourceKind
    id: int


def text_of(source: Source) -> str:
    """A card has a line for each result, and a last one for its inputs."""
    match source:
        case Message():
            return source.content
        case Fact():
            return f"{source.subject}: {source.value}"
        case Claim():
            return " ".join(filter(None, [source.figure, source.currency]))
        case Calculation():
            result = source.calculator.calculate()
            figures = (f"{label}: {value}" for label, value in result.figures.items())
            return "\n".join([result.answer, *figures, result.given])


def standing(owner_id: int) -> dict[SourceKind, QuerySet]:
    """All that a user's figures may still link to."""
    messages = Message.objects.filter(conversation__owner=owner_id)
    facts = Fact.objects.filter(owner=owner_id)
    cards = Calculation.objects.filter(conversation__owner=owner_id)
    return {
        SourceKind.MESSAGE: messages.current().sendable(),
        SourceKind.FACT: facts.current().select_related("source", "assistant"),
        SourceKind.CALCULATION: cards.in_view().select_related("call"),
        SourceKind.CLAIM: Claim.objects.filter(owner=owner_id),
    }
