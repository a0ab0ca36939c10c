"""From a conversation to the prompt for its next reply."""

from django.conf import settings

from conversations.memory import Budget, Situation
from conversations.models import Conversation
from conversations.replies.history import turns_before


def budget_for(model_context: int | None) -> Budget:
    context = min(settings.ADVISOR_CONTEXT_TOKENS, model_context or settings.ADVISOR_CONTEXT_TOKENS)
    return Budget.for_context(
        context, settings.ADVISOR_REPLY_TOKENS, settings.ADVISOR_TOKEN_COUNTER
    )


def situation_for(
    conversation: Conversation, turn: int, question: str, budget: Budget
) -> Situation:
    return Situation(
        system=conversation.assistant.system_prompt,
        question=question,
        history=turns_before(conversation.messages.current(), turn),
        budget=budget,
    )
