"""Using the chat model in the time that no user wants it: for chores, and to warm its cache.

Warming sends the start of the next prompt ahead, so the server has read it when it is needed.
"""

import logging
import time
from bisect import bisect_right
from collections.abc import Callable
from contextlib import closing, suppress
from datetime import timedelta
from typing import TypeVar

from django.conf import settings
from django.utils import timezone
from pydantic import BaseModel, ValidationError

from conversations.inference.chat import ChatModel
from conversations.llm import errors
from conversations.llm.beginnings import beginnings
from conversations.llm.errors import ModelError
from conversations.llm.messages import ChatMessage, ChatRequest, Text
from conversations.llm.ollama import Ollama
from conversations.llm.transport import in_batches
from conversations.memory import Prompt, QuestionTooLong
from conversations.memory.stored.prompts import budget_for, next_situation
from conversations.models import Assistant, CachedPrompt, Conversation, Lease, Message

logger = logging.getLogger(__name__)
LIKELY_TO_GO_ON = timedelta(minutes=10)
STEPS_SOON_READ = 5

Answer = TypeVar("Answer", bound=BaseModel)

LOOK_UP_SECONDS = 0.1
RENEW_SECONDS = 5
REPLY_TOKENS = 600
EXPECTED = "message expected"
TYPING_LASTS = timedelta(seconds=30)
READING_LASTS = timedelta(seconds=60)


class Interrupted(Exception):
    """A user wants the model, or another worker has taken the work over."""


def can_read_ahead(assistant: Assistant) -> bool:
    return bool(settings.ADVISOR_WARMING) and ChatModel(assistant).is_free


def is_idle() -> bool:
    return not Message.objects.unfinished().exists()


def is_quiet() -> bool:
    """Idle, and no message is expected either."""
    return is_idle() and not Lease.objects.filter(name=EXPECTED, until__gt=timezone.now()).exists()


def expect_a_message(within: timedelta = TYPING_LASTS) -> None:
    Lease.objects.update_or_create(name=EXPECTED, defaults={"until": timezone.now() + within})


def expect_no_message() -> None:
    Lease.objects.filter(name=EXPECTED).delete()


class IdleModel:
    """The model and context that an assistant's replies use: any other would force a reload."""

    def __init__(
        self, assistant: Assistant, lease: Lease, may_go_on: Callable[[], bool] = is_quiet
    ) -> None:
        model = ChatModel(assistant)
        if model.status.is_preparing:
            raise errors.ModelMissing(model.status.name)
        self.name, self.client = model.name, model.client
        self.lease = lease
        self.reads_ahead = can_read_ahead(assistant)
        self.may_go_on = may_go_on
        info = self.client.describe(self.name)
        self.budget = budget_for(info.context_tokens)
        self.thinks = assistant.thinking and info.can_think

    def room_beside(self, instructions: str) -> int:
        """The tokens that are left for the text to work on."""
        return self.budget.for_prompt - self.budget.cost(_messages(instructions, ""))

    def clipped(self, text: str, tokens: int) -> str:
        """Ends between words, where there are any, since half a figure is another figure."""
        count = self.budget.count
        if count(text) <= tokens:
            return text
        length = bisect_right(range(len(text)), tokens, key=lambda end: count(f"{text[:end]} …"))
        start = text[: max(length - 1, 0)]
        return f"{start.rpartition(' ')[0] if ' ' in start[-40:] else start} …"

    def ask(self, instructions: str, text: str, shape: type[Answer]) -> Answer | None:
        """None if there is no usable answer, and asking again would not bring one."""
        request = ChatRequest(
            model=self.name,
            messages=_messages(instructions, text),
            context_tokens=self.budget.context,
            reply_tokens=min(REPLY_TOKENS, self.budget.context - self.budget.for_prompt),
            temperature=0,
            schema=shape.model_json_schema(),
        )
        try:
            return shape.model_validate_json(_unfenced(self._in_steps(request)))
        except (errors.Rejected, errors.Declined, errors.Overflow, ValidationError) as error:
            logger.warning("background=%s skipped=%s", shape.__name__, type(error).__name__)
            return None

    def read(self, prompt: Prompt) -> None:
        """Leave a prompt in the server's cache. It cannot be asked for less than one token."""
        request = ChatRequest(
            model=self.name,
            messages=prompt.messages(),
            context_tokens=self.budget.context,
            reply_tokens=1,
            temperature=0,
            think=self.thinks,
            tools=prompt.tools,
        )
        self._in_steps(request)

    def _in_steps(self, request: ChatRequest) -> str:
        """Ollama 0.24 reads a prompt to its end after we hang up, so it gets little at a time."""
        client = self.client
        if isinstance(client, Ollama) and client.is_free(self.name) and self.may_go_on():
            # Not given up for a user who arrives: the reply would have to start the load anew.
            client.load(self.name, request.context_tokens)
        if self.reads_ahead and isinstance(client, Ollama) and client.reads_on_after_hang_up():
            cached = CachedPrompt.steps_of(request.model, request.messages, request.tools)
            for beginning in beginnings(request, cached):
                self._stream(beginning)
        return self._stream(request)

    def _stream(self, request: ChatRequest) -> str:
        written, renew_at = "", 0.0
        if not self.may_go_on():
            raise Interrupted
        CachedPrompt.note(request)
        with closing(in_batches(self.client.chat(request), LOOK_UP_SECONDS)) as batches:
            for batch in batches:
                written += "".join(event.text for event in batch if isinstance(event, Text))
                if not self.may_go_on():
                    raise Interrupted
                if time.monotonic() >= renew_at:
                    renew_at = time.monotonic() + RENEW_SECONDS
                    if not self.lease.renew():
                        raise Interrupted
        return written


def _messages(instructions: str, text: str) -> list[ChatMessage]:
    return [ChatMessage("system", instructions), ChatMessage("user", text)]


def _unfenced(answer: str) -> str:
    """A server that does not hold its model to the schema may pass on a code fence, or a remark."""
    return answer[max(answer.find("{"), 0) : answer.rfind("}") + 1]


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
