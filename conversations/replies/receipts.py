"""Writing down what a model was sent, and reading it back."""

from dataclasses import dataclass
from datetime import datetime
from itertools import takewhile

from django.db import transaction

from conversations.memory import Budget, Prompt
from conversations.models import Message, Receipt, SystemPrompt
from conversations.replies import lifecycle
from conversations.replies.history import turns_before


@transaction.atomic
def record(
    reply: Message, model: str, prompt: Prompt, budget: Budget, began_at: datetime
) -> Receipt:
    lifecycle.write(reply)
    receipt = Receipt(
        reply=reply,
        created_at=began_at,
        model=model,
        memory=reply.conversation.memory,
        system_prompt=SystemPrompt.of(prompt.system),
        first_turn=prompt.turns[0].number if prompt.turns else reply.turn,
        window_messages=len(prompt.layers()["window"]),
        context_tokens=budget.context,
        reply_reserve=budget.reply_reserve,
        margin=budget.margin,
        layer_tokens=prompt.tokens(budget),
        queued_for=began_at - reply.created_at,
    )
    receipt.save()
    return receipt


@dataclass(frozen=True)
class Reading:
    """A receipt with the text that it points to."""

    receipt: Receipt
    prompt: Prompt
    left_out: int
    """Messages of the conversation from before the window."""
    since_deleted: int
    """Messages that were sent, and can no longer be shown."""


def read(receipt: Receipt) -> Reading:
    reply = receipt.reply
    history = reply.conversation.messages.current_at(receipt.created_at)
    window = takewhile(lambda t: t.number >= receipt.first_turn, turns_before(history, reply.turn))
    question = history.filter(turn=reply.turn, role=Message.Role.USER).first()
    prompt = Prompt(
        system=receipt.system_prompt.text,
        question=question.content if question else "",
        turns=tuple(window)[::-1],
    )
    return Reading(
        receipt,
        prompt,
        left_out=history.filter(turn__lt=receipt.first_turn).exclude(content="").count(),
        since_deleted=receipt.window_messages - len(prompt.layers()["window"]),
    )
