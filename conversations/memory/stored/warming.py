"""Sending the start of the next prompt ahead, so that the server has read it when it is needed."""

import logging
from contextlib import suppress
from datetime import timedelta

from django.utils import timezone

from conversations.inference.chat import ChatModel
from conversations.llm.errors import ModelError
from conversations.memory import Prompt, QuestionTooLong
from conversations.memory.stored.idle import (
    IdleModel,
    Interrupted,
    can_read_ahead,
    is_idle,
    is_quiet,
)
from conversations.memory.stored.prompts import next_situation
from conversations.models import Assistant, CachedPrompt, Conversation, Lease

logger = logging.getLogger(__name__)

LIKELY_TO_GO_ON = timedelta(minutes=10)
STEPS_SOON_READ = 5


def may_warm(assistant: Assistant) -> bool:
    return can_read_ahead(assistant) and is_idle()


def warm(conversation: Conversation) -> None:
    if not may_warm(conversation.assistant):
        return
    with Lease.on("warming") as lease, suppress(Interrupted, QuestionTooLong):
        try:
            if lease:
                model = IdleModel(conversation.assistant, lease, may_go_on=is_idle)
                model.read(_next_prompt(conversation))
        except ModelError as error:
            logger.info("warming failed=%s", error.code)


def warm_latest() -> None:
    if is_quiet() and (conversation := _latest()):
        warm(conversation)


def worth_keeping() -> Conversation | None:
    """The latest conversation, if it would take long to read again after a chore displaced it."""
    conversation = _latest()
    if conversation is None or not may_warm(conversation.assistant):
        return None
    with suppress(QuestionTooLong):
        prompt = _next_prompt(conversation)
        model = ChatModel(conversation.assistant).name
        if CachedPrompt.steps_of(model, prompt.messages(), prompt.tools) > STEPS_SOON_READ:
            return conversation
    return None


def _latest() -> Conversation | None:
    """A server may keep only one prompt, so choose the conversation likeliest to be next."""
    return Conversation.objects.filter(last_active_at__gt=timezone.now() - LIKELY_TO_GO_ON).first()


def _next_prompt(conversation: Conversation) -> Prompt:
    return conversation.policy.build(next_situation(conversation, ""))
