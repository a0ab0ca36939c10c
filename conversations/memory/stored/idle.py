"""Using the chat model for what no user is waiting for: chores, and warming its cache."""

import logging
import time
from bisect import bisect_right
from collections.abc import Callable
from contextlib import closing
from datetime import timedelta
from functools import cached_property
from typing import TypeVar

from django.conf import settings
from django.utils import timezone
from pydantic import BaseModel, ValidationError

from conversations.inference import slots
from conversations.inference.chat import ChatModel
from conversations.llm import errors
from conversations.llm.beginnings import beginnings
from conversations.llm.messages import ChatMessage, ChatRequest, Text
from conversations.llm.ollama import Ollama
from conversations.llm.transport import in_batches
from conversations.memory import Prompt
from conversations.memory.stored import expecting, share
from conversations.memory.stored.expecting import TYPING_LASTS
from conversations.memory.stored.prompts import budget_for
from conversations.models import Assistant, CachedPrompt, Conversation, Lease, Message, ModelStatus

logger = logging.getLogger(__name__)

Answer = TypeVar("Answer", bound=BaseModel)

LOOK_UP_SECONDS = 0.1
RENEW_SECONDS = 5
REPLY_TOKENS = 600
EXPECTED = "message expected"
READING_LASTS = timedelta(seconds=60)


class Interrupted(Exception):
    """A user wants the model, or another worker has taken the work over."""


def can_read_ahead(assistant: Assistant, picked: str = "") -> bool:
    return bool(settings.ADVISOR_WARMING) and ChatModel(assistant, picked).is_free


def is_idle() -> bool:
    return not Message.objects.unfinished().exists()


def is_quiet() -> bool:
    """Idle, and no message is expected either."""
    return is_idle() and not Lease.objects.filter(name=EXPECTED, until__gt=timezone.now()).exists()


def expect_a_message(within: timedelta = TYPING_LASTS) -> None:
    Lease.objects.update_or_create(name=EXPECTED, defaults={"until": timezone.now() + within})


def expect_no_message() -> None:
    Lease.objects.filter(name=EXPECTED).delete()


def chores_may_go_on() -> bool:
    return is_quiet() or share.is_taken()


class IdleModel:
    """The model and context that replies use: any other would force a reload."""

    def __init__(
        self,
        assistant: Assistant,
        lease: Lease,
        may_go_on: Callable[[], bool] = chores_may_go_on,
        picked: str = "",
    ) -> None:
        model = ChatModel(assistant, picked)
        if model.status.is_preparing:
            raise errors.ModelMissing(model.status.name)
        self.name, self.client = model.name, model.client
        self.lease = lease
        self.reads_ahead = can_read_ahead(assistant, picked)
        self.may_go_on = may_go_on
        info = self.client.describe(self.name)
        self.budget = budget_for(info.context_tokens)
        self.thinks = assistant.thinking and info.can_think

    @classmethod
    def for_chores(cls, conversation: Conversation, lease: Lease) -> "IdleModel":
        """Chores are done in order, so waiting for one user's pick would hold up everyone's."""
        picked = conversation.model
        is_there = picked and ChatModel.of(conversation).status.state == ModelStatus.State.READY
        return cls(conversation.assistant, lease, picked=picked if is_there else "")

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

    def request_for(self, prompt: Prompt) -> ChatRequest:
        """To leave a prompt in the server's cache. It cannot be asked for less than one token."""
        return ChatRequest(
            model=self.name,
            messages=prompt.messages(),
            context_tokens=self.budget.context,
            reply_tokens=1,
            temperature=0,
            think=self.thinks,
            tools=prompt.tools,
        )

    def read(self, prompt: Prompt) -> None:
        self._in_steps(self.request_for(prompt))

    def read_a_step(self, request: ChatRequest, owner_id: int) -> None:
        self._call(self._steps(request)[0], owner_id)

    def load(self) -> None:
        """Not given up for a user who arrives: the reply would have to start the load anew."""
        client = self.client
        if not (isinstance(client, Ollama) and client.is_free(self.name) and self.may_go_on()):
            return
        if client.load(self.name, self.budget.context):
            CachedPrompt.objects.filter(model=self.name).delete()

    def keep_prompts(self, reader: int | None = None) -> None:
        """Send again the expected prompts that the next calls would displace, which costs little.

        Even a step of a prompt takes the slot that was used longest ago.
        """
        count = slots.count()
        if count == 1 or not self._is_stepwise:
            return
        expected = {each.conversation.owner_id: each for each in expecting.likeliest()}
        # Where there is room, for a reply that may arrive during the next call too.
        calls = 2 if count - len(expected) >= 2 else 1
        while True:
            owners = [slot.owner_id for slot in CachedPrompt.slots_of(self.name)]
            displaced = max(len(owners) + calls - count, 0)
            at_risk = [o for o in owners[:displaced] if o not in owners[displaced:]]
            owner = next((owner for owner in at_risk if owner in expected), None)
            if owner is None or owner == reader:
                return
            if (prompt := expected.pop(owner).prompt()) and (part := self._cached_part(prompt)):
                self._stream(part, owner)

    def _cached_part(self, prompt: Prompt) -> ChatRequest | None:
        request = self.request_for(prompt)
        if CachedPrompt.holds(request):
            return request
        steps = CachedPrompt.steps_of(self.name, request.messages, request.tools)
        return next(beginnings(request, steps - 1), None) if steps else None

    @cached_property
    def _is_stepwise(self) -> bool:
        """Ollama 0.24 reads a prompt to its end after we hang up, so it gets little at a time."""
        client = self.client
        return self.reads_ahead and isinstance(client, Ollama) and client.reads_on_after_hang_up()

    def _steps(self, request: ChatRequest) -> list[ChatRequest]:
        if not self._is_stepwise:
            return [request]
        cached = CachedPrompt.steps_of(request.model, request.messages, request.tools)
        return [*beginnings(request, cached), request]

    def _in_steps(self, request: ChatRequest) -> str:
        self.load()
        *_, answer = [self._call(step, None) for step in self._steps(request)]
        return answer

    def _call(self, request: ChatRequest, owner_id: int | None) -> str:
        self.keep_prompts(owner_id)
        return self._stream(request, owner_id)

    def _stream(self, request: ChatRequest, owner_id: int | None) -> str:
        written, renew_at, is_whole = "", 0.0, False
        if not self.may_go_on():
            raise Interrupted
        try:
            with closing(in_batches(self.client.chat(request), LOOK_UP_SECONDS)) as batches:
                for batch in batches:
                    written += "".join(event.text for event in batch if isinstance(event, Text))
                    if not self.may_go_on():
                        raise Interrupted
                    if time.monotonic() >= renew_at:
                        renew_at = time.monotonic() + RENEW_SECONDS
                        if not self.lease.renew():
                            raise Interrupted
            is_whole = True
        finally:
            CachedPrompt.note(request, owner_id=owner_id, slots=slots.count(), is_whole=is_whole)
        return written


def _messages(instructions: str, text: str) -> list[ChatMessage]:
    return [ChatMessage("system", instructions), ChatMessage("user", text)]


def _unfenced(answer: str) -> str:
    """A server that does not hold its model to the schema may pass on a code fence, or a remark."""
    return answer[max(answer.find("{"), 0) : answer.rfind("}") + 1]
