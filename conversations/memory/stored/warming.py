"""Sending the start of the next prompts ahead, so that the server has read them in time."""

import logging
from contextlib import suppress

from conversations.inference import slots
from conversations.inference.chat import ChatModel
from conversations.llm.errors import ModelError
from conversations.llm.messages import ChatRequest
from conversations.memory.stored import expecting, share
from conversations.memory.stored.idle import IdleModel, Interrupted, can_read_ahead, is_idle
from conversations.models import Assistant, CachedPrompt, Conversation, Lease

logger = logging.getLogger(__name__)

STEPS_SOON_READ = 5
# Whoever is still typing after so many wakes a worker again.
STEPS_PER_TASK = 200


def may_warm(assistant: Assistant) -> bool:
    return can_read_ahead(assistant) and _model_is_free()


def _can_read(conversation: Conversation) -> bool:
    return can_read_ahead(conversation.assistant, conversation.model)


def _model_is_free() -> bool:
    return is_idle() and not share.is_taken()


def warm(conversation: Conversation) -> None:
    if _can_read(conversation):
        expecting.note_look(conversation)
        warm_latest()


def warm_latest() -> None:
    """Read on until the server holds the prompt of everyone who is expected."""
    expected = expecting.likeliest() if _model_is_free() else []
    if not expected or not _can_read(first := expected[0].conversation):
        return
    with Lease.on("warming") as lease, suppress(Interrupted):
        try:
            if lease:
                _read_ahead(IdleModel(first.assistant, lease, _model_is_free, first.model))
        except ModelError as error:
            logger.info("warming failed=%s", error.code)


def _read_ahead(model: IdleModel) -> None:
    """It chooses afresh after each step, since a draft or the order of users may have changed."""
    model.load()
    for _ in range(STEPS_PER_TASK):
        if unread := _first_unread(model):
            model.read_a_step(*unread)
        else:
            model.keep_prompts()
            if not _first_unread(model):
                return


def _first_unread(model: IdleModel) -> tuple[ChatRequest, int] | None:
    for expected in expecting.likeliest():
        conversation = expected.conversation
        # Loading another model could unload this one.
        if ChatModel.of(conversation).name == model.name and (prompt := expected.prompt()):
            request = model.request_for(prompt)
            if not CachedPrompt.holds(request):
                return request, conversation.owner_id
    return None


def worth_keeping() -> Conversation | None:
    """The likeliest conversation, if a chore would displace it and it is slow to read again."""
    expected = expecting.likeliest() if _model_is_free() else []
    if len(expected) < slots.count() or not (prompt := expected[0].prompt()):
        return None
    conversation = expected[0].conversation
    steps = CachedPrompt.steps_of(ChatModel.of(conversation).name, prompt.messages(), prompt.tools)
    return conversation if steps > STEPS_SOON_READ and _can_read(conversation) else None
