"""Sending the start of the next prompt ahead, so that the server has read it when it is needed."""

import logging
from contextlib import suppress
from datetime import timedelta

from django.utils import timezone

from conversations.background.idle import IdleModel, Interrupted, can_read_ahead, is_idle, is_quiet
from conversations.llm.errors import ModelError
from conversations.memory import QuestionTooLong
from conversations.models import Assistant, Conversation, Lease
from conversations.replies.prompts import next_situation

logger = logging.getLogger(__name__)

LIKELY_TO_GO_ON = timedelta(minutes=10)


def may_warm(assistant: Assistant) -> bool:
    return can_read_ahead(assistant) and is_idle()


def warm(conversation: Conversation) -> None:
    if not may_warm(conversation.assistant):
        return
    with Lease.on("warming") as lease, suppress(Interrupted, QuestionTooLong):
        try:
            if lease:
                model = IdleModel(conversation.assistant, lease, may_go_on=is_idle)
                model.read(conversation.policy.build(next_situation(conversation, "")))
        except ModelError as error:
            logger.info("warming failed=%s", error.code)


def warm_latest() -> None:
    """A server may keep only one prompt, so choose the conversation likeliest to be next."""
    recent = Conversation.objects.filter(last_active_at__gt=timezone.now() - LIKELY_TO_GO_ON)
    if is_quiet() and (conversation := recent.first()):
        warm(conversation)
