"""Working the calculators by hand. None of it calls a model."""

from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils import timezone

from conversations import locks
from conversations.erasure import derived
from conversations.errors import Refused
from conversations.memory.stored.prompts import last_turn
from conversations.models import Conversation
from conversations.services import conversations

from .kinds.calculator import Calculator
from .models import Calculation


@transaction.atomic
def open_with(
    user: User, calculator: Calculator, assistant_slug: str, *, temporary: bool, **choices: Any
) -> Calculation:
    conversation = conversations.start(
        user, assistant_slug, temporary=temporary, title=calculator.title, **choices
    )
    return add(conversation, calculator)


@transaction.atomic
def add(conversation: Conversation, calculator: Calculator) -> Calculation:
    conversations.hold(conversation)
    if conversation.calculations.by_hand().count() >= Calculation.MAX_BY_HAND:
        raise Refused(
            f"A conversation holds up to {Calculation.MAX_BY_HAND} cards of your own. "
            "Remove one, or start a new conversation."
        )
    return conversation.calculations.create(
        kind=calculator.kind,
        inputs=calculator.as_stored(),
        after_turn=last_turn(conversation),
        edited_at=timezone.now(),
    )


@transaction.atomic
def change(card: Calculation, calculator: Calculator) -> None:
    """The call's result stays as it was: it is what the reply was written from."""
    conversations.hold(card.conversation)
    if calculator.as_stored() != card.inputs:
        card.inputs, card.edited_at = calculator.as_stored(), timezone.now()
        row = Calculation.objects.filter(pk=card.pk)
        row.update(inputs=card.inputs, edited_at=card.edited_at, forgotten=False)


@transaction.atomic
def remove(card: Calculation) -> None:
    if card.call_id:
        raise Refused("This card belongs to a reply. Delete the reply to remove it.")
    locks.on_conversation(card.conversation)
    derived.drop_notes(card.conversation_id, from_turn=card.after_turn)
    card.delete()


def owned(user: User, calculation_id: int) -> Calculation:
    cards = Calculation.objects.select_related("conversation")
    return get_object_or_404(cards, conversation__owner=user, pk=calculation_id)
