"""From a conversation to the prompt for its next reply."""

from dataclasses import replace

from django.conf import settings

from conversations.inference.chat import ChatModel
from conversations.llm.messages import ToolSpec
from conversations.memory import Budget, QuestionTooLong, Situation
from conversations.memory.stored.past import StoredPast, StoredSteps, turns_before
from conversations.models import Assistant, Conversation, Profile
from conversations.seam import features
from conversations.tools.registry import tools_of
from conversations.tools.tool import spec_of


def budget_for(model_context: int | None) -> Budget:
    context = min(settings.ADVISOR_CONTEXT_TOKENS, model_context or settings.ADVISOR_CONTEXT_TOKENS)
    return Budget.for_context(
        context, settings.ADVISOR_REPLY_TOKENS, settings.ADVISOR_TOKEN_COUNTER
    )


def situation_for(
    conversation: Conversation,
    turn: int,
    question: str,
    budget: Budget,
    *,
    with_tools: bool,
    is_small: bool = False,
) -> Situation:
    tools = tools_of(conversation.assistant).values()
    today = Profile.of(conversation.owner_id).today()
    # Also for a model that cannot call tools, as the user can work the forms by hand.
    writers = [feature.prompt_note for feature in features()]
    writers += dict.fromkeys(tool.open_work for tool in tools)
    notes = [write(conversation, today) for write in writers]
    return Situation(
        system=conversation.assistant.system_prompt,
        question=question,
        history=turns_before(conversation.messages.current(), turn),
        budget=budget,
        past=StoredPast(conversation, turn),
        recall_tokens=settings.ADVISOR_RECALL_TOKENS,
        today=today,
        tools=offered(conversation.assistant, question, is_small=is_small) if with_tools else (),
        feature_notes="\n\n".join(filter(None, notes)),
    )


def offered(assistant: Assistant, question: str, *, is_small: bool) -> tuple[ToolSpec, ...]:
    tools = tools_of(assistant).values()
    return tuple(spec_of(t) for t in tools if t.is_offered(question, to_a_small_model=is_small))


def last_turn(conversation: Conversation) -> int:
    return conversation.messages.last_turn()


def next_situation(conversation: Conversation, question: str) -> Situation:
    return _expected_situation(conversation, last_turn(conversation) + 1, question)


def window_start(conversation: Conversation) -> int:
    """The oldest turn that would be sent with the next message, if that were a short one."""
    turn = last_turn(conversation) + 1
    situation = _expected_situation(conversation, turn, "")
    try:
        prompt = conversation.policy.build(replace(situation, past=StoredSteps(conversation, turn)))
    except QuestionTooLong:
        return turn
    return prompt.first_turn or turn


def _expected_situation(conversation: Conversation, turn: int, question: str) -> Situation:
    """By what is stored about the model, without asking its server."""
    model = ChatModel.of(conversation).status
    budget = budget_for(model.context_tokens)
    return situation_for(
        conversation,
        turn,
        question,
        budget,
        with_tools=bool(model.can_use_tools),
        is_small=model.is_small,
    )
