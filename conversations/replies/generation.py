"""Making one reply: build the prompt, call the model, deal with its faults."""

import logging
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace
from math import ceil
from typing import TypeVar

from django.utils import timezone

from conversations.llm import errors
from conversations.llm.messages import ChatRequest, Done, ModelInfo
from conversations.llm.pacing import in_batches
from conversations.memory import Budget, Prompt, QuestionTooLong
from conversations.model_server import chat_client
from conversations.models import Message, ModelStatus, Receipt
from conversations.replies import lifecycle, receipts
from conversations.replies.prompts import budget_for, situation_for
from conversations.replies.writer import ReplyWriter
from conversations.text import storable

logger = logging.getLogger(__name__)

T = TypeVar("T")

BATCH_SECONDS = 0.05
RETRY_AFTER_SECONDS = (0.5, 1, 2)
UNEXPECTED = "Something went wrong on our side. Retry; if it repeats, an admin can check the log."


def answer_waiting() -> None:
    """Answer queued replies until none is ready or every model call is taken."""
    while reply := lifecycle.claim_next():
        with suppress(lifecycle.ClaimLost):
            answer(reply)


def answer(reply: Message) -> None:
    try:
        Generation(reply).run()
    except errors.ModelError as error:
        logger.warning("reply=%s failed=%s", reply.pk, error.code)
        lifecycle.fail(reply, error.code, storable(str(error)))
    except QuestionTooLong as error:
        lifecycle.fail(reply, errors.Overflow.code, str(error))
    except lifecycle.ClaimLost:
        raise
    except Exception:
        logger.exception("reply=%s failed=internal", reply.pk)
        lifecycle.fail(reply, "internal", UNEXPECTED)


class Generation:
    receipt: Receipt

    def __init__(self, reply: Message) -> None:
        self.reply = reply
        self.conversation = reply.conversation
        self.assistant = reply.conversation.assistant
        self.writer = ReplyWriter(reply)
        self.began_at = timezone.now()

    def run(self) -> None:
        self.model = self._wait_for_model()
        self.info = self._with_retries(self._describe_model)
        done = self._generate(budget_for(self.info.context_tokens))
        self.writer.save(complete=True)
        self._note(
            prompt_tokens=done.prompt_tokens,
            reply_tokens=done.reply_tokens,
            finished_after=timezone.now() - self.began_at,
        )
        logger.info(
            "reply=%s model=%s window_messages=%s estimated_tokens=%s prompt_tokens=%s "
            "reply_tokens=%s",
            *(self.reply.pk, self.model, self.receipt.window_messages),
            *(self.receipt.estimated_tokens, done.prompt_tokens, done.reply_tokens),
        )
        if not self.reply.content:
            raise errors.EmptyReply
        lifecycle.finish(self.reply, cut_short=done.cut_short)

    def _wait_for_model(self) -> str:
        while (status := ModelStatus.of(self.assistant.wanted_model)).is_preparing:
            self.writer.pause(0.5)
        return status.serving

    def _describe_model(self) -> ModelInfo:
        status = ModelStatus.objects.filter(name=self.assistant.wanted_model)
        try:
            return chat_client().describe(self.model)
        except errors.ModelMissing:
            # Whoever prepares models will see that this one needs another look.
            status.filter(state=ModelStatus.State.READY).delete()
            raise

    def _generate(self, budget: Budget) -> Done:
        """The server has the last word on what fits: when it objects, send half the memory."""
        situation = situation_for(self.conversation, self.reply.turn, self._question(), budget)
        prompt = self.conversation.policy.build(situation)
        self.receipt = receipts.record(self.reply, self.model, prompt, budget, self.began_at)
        try:
            return self._with_retries(lambda: self._stream(self._request(prompt, budget)))
        except errors.Overflow:
            unused = budget.for_prompt - self.receipt.estimated_tokens
            remembered = situation.room() - unused
            if remembered <= 0 or self.writer.has_begun:
                raise
        return self._generate(replace(budget, margin=budget.margin + unused + ceil(remembered / 2)))

    def _question(self) -> str:
        turn = self.conversation.messages.current().filter(turn=self.reply.turn)
        question = turn.sendable().filter(role=Message.Role.USER).first()
        if question is None:
            raise lifecycle.ClaimLost
        return question.content

    def _request(self, prompt: Prompt, budget: Budget) -> ChatRequest:
        think = self.assistant.thinking and self.info.can_think
        return ChatRequest(
            model=self.model,
            messages=prompt.messages(),
            context_tokens=budget.context,
            # Reasoning counts as reply, and may take whatever room the prompt has left.
            reply_tokens=budget.context if think else budget.reply_reserve,
            temperature=self.assistant.temperature,
            think=think,
        )

    def _stream(self, request: ChatRequest) -> Done:
        with closing(in_batches(chat_client().chat(request), BATCH_SECONDS)) as batches:
            for batch in batches:
                self.writer.add(batch)
                if self.writer.has_begun and self.receipt.first_token_after is None:
                    self._note(first_token_after=timezone.now() - self.began_at)
                if batch and isinstance(batch[-1], Done):
                    return batch[-1]
        raise errors.CutOff

    def _with_retries(self, call: Callable[[], T]) -> T:
        """Once text has been shown, trying again is left to the user."""
        for seconds in RETRY_AFTER_SECONDS:
            try:
                return call()
            except errors.ModelError as error:
                if not error.passing or self.writer.has_begun:
                    raise
                self.writer.pause(seconds)
        return call()

    def _note(self, **fields: object) -> None:
        for name, value in fields.items():
            setattr(self.receipt, name, value)
        Receipt.objects.filter(pk=self.receipt.pk).update(**fields)
