"""From a conversation to the prompt for its next reply."""

from django.conf import settings
from django.db.models import Max
from django.utils import timezone

from conversations.memory import Budget, QuestionTooLong, Situation
from conversations.models import Conversation, ModelStatus
from conversations.recall.past import StoredPast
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
        past=StoredPast(conversation, turn),
        recall_tokens=settings.ADVISOR_RECALL_TOKENS,
        today=timezone.localdate(),
    )


def last_turn(conversation: Conversation) -> int:
    return conversation.messages.aggregate(last=Max("turn"))["last"] or 0


def next_situation(conversation: Conversation, question: str) -> Situation:
    budget = budget_for(ModelStatus.of(conversation.assistant.wanted_model).context_tokens)
    return situation_for(conversation, last_turn(conversation) + 1, question, budget)


def window_start(conversation: Conversation) -> int:
    """The oldest turn that would be sent with the next message, if that were a short one."""
    try:
        first_turn = conversation.policy.build(next_situation(conversation, "")).first_turn
    except QuestionTooLong:
        first_turn = None
    return first_turn or last_turn(conversation) + 1
