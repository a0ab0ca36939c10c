"""Making one reply: build the prompt, call the model, deal with its faults."""

import logging
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from datetime import timedelta
from math import ceil
from typing import TypeVar

from django.db import OperationalError
from django.utils import timezone

from conversations.inference import slots
from conversations.inference.chat import ChatModel
from conversations.llm import errors
from conversations.llm.messages import Call, ChatMessage, ChatRequest, Done, ToolSpec
from conversations.llm.transport import in_batches
from conversations.memory import Budget, Layered, Prompt, QuestionTooLong, look_up, policies
from conversations.memory.sifting import looks_back, only_tells
from conversations.memory.stored import facts
from conversations.memory.stored.prompts import budget_for, offered, situation_for
from conversations.models import CachedPrompt, Message, PromptRecord
from conversations.replies import figures, lifecycle, prompt_records
from conversations.replies.lifecycle import in_progress
from conversations.replies.spending import Meter
from conversations.replies.tool_use import ToolUse
from conversations.replies.writer import ReplyWriter
from conversations.seam import features
from conversations.text import storable

logger = logging.getLogger(__name__)

T = TypeVar("T")

BATCH_SECONDS = 0.05
RETRY_AFTER_SECONDS = (0.5, 1, 2)
LONGEST_WAIT_SECONDS = 30
WAIT_FOR_FILES = timedelta(seconds=30)  # Other replies may need the model call that it holds.
UNEXPECTED = "Something went wrong on our side. Retry; if it repeats, an admin can check the log."


def answer_waiting() -> None:
    """Answer queued replies until none is ready or every model call is taken."""
    in_progress.work(answer)


def answer(reply: Message) -> None:
    try:
        Generation(reply).run()
        facts.note_question(reply)
    except errors.ModelError as error:
        logger.warning("reply=%s failed=%s", reply.pk, error.code)
        lifecycle.fail(reply, error.code, storable(str(error)))
    except QuestionTooLong as error:
        lifecycle.fail(reply, errors.Overflow.code, str(error))
    except (lifecycle.LeaseLost, OperationalError):
        raise  # Without a database nothing can be saved; later a sweep marks it interrupted.
    except Exception:
        logger.exception("reply=%s failed=internal", reply.pk)
        lifecycle.fail(reply, "internal", UNEXPECTED)


class Generation:
    record: PromptRecord
    prompt: Prompt
    tools: ToolUse

    def __init__(self, reply: Message) -> None:
        self.reply = reply
        self.conversation = reply.conversation
        self.assistant = reply.conversation.assistant
        self.writer = ReplyWriter(reply)
        self.began_at = timezone.now()
        self.first_token_after: timedelta | None = None
        self.rounds: tuple[ChatMessage, ...] = ()
        self.withdrawn: set[str] = set()
        self.calls: list[Call] = []

    def run(self) -> None:
        self._wait_for_files()
        self.model = self._wait_for_model()
        self.info = self._with_retries(self.model.describe)
        self._note_model(self.info.can_use_tools)
        self._build_prompt(budget_for(self.info.context_tokens))
        self.tools = ToolUse(self.reply, self.prompt)
        self.tools.begin(self.situation)
        if self.tools.preface:
            self.writer.say(self.tools.preface)
        if self.info.is_small and (report := self.tools.report() or self._looked_up()):
            self.writer.say(report)
            done = Done()
        else:
            done = self._converse()
        figures.record(self.reply, [excerpt.id for excerpt in self.prompt.recall])
        lifecycle.finish(self.reply, cut_short=done.cut_short)

    def _wait_for_files(self) -> None:
        """A question is often sent along with the file that it is about."""
        until = timezone.now() + WAIT_FOR_FILES
        while self.conversation.files.at_work().exists() and timezone.now() < until:
            self.writer.pause(0.2)

    def _wait_for_model(self) -> ChatModel:
        while (model := ChatModel.of(self.conversation)).status.is_preparing:
            self.writer.pause(0.5)
        return model

    def _note_model(self, can_use_tools: bool | None) -> None:
        self.info = replace(self.info, can_use_tools=can_use_tools)
        self.model.note(self.info)

    def _build_prompt(self, budget: Budget) -> None:
        situation = situation_for(
            self.conversation,
            self.reply.turn,
            self._question(),
            budget,
            with_tools=self.info.can_use_tools is not False,
            is_small=self.info.is_small,
        )
        tools = tuple(tool for tool in situation.tools if tool.name not in self.withdrawn)
        self.situation = replace(situation, rounds=self.rounds, tools=tools)
        self.prompt = policies.build(self.conversation.policy, self.situation)

    def _looked_up(self) -> str:
        if self.tools.calls or not isinstance(self.conversation.policy, Layered):
            return ""
        answers = look_up.looked_up(self.prompt, self.situation.past.facts())
        return look_up.worded(answers, self.prompt.question)

    def _converse(self) -> Done:
        if self.tools.calls:
            # Code has answered what the question's figures would have brought schemas for.
            self._go_on(offered(self.assistant, "", is_small=self.info.is_small))
        elif self.info.is_small and only_tells(self.prompt.question):
            # With nothing to answer, it would carry on the quotations with figures of its own.
            self.prompt = replace(self.prompt, recall=(), quotations=())
        if self.info.is_small and self.prompt.quotations and not looks_back(self.prompt.question):
            # Given both, it tends to answer from the earlier talk and not from the file.
            self.prompt = replace(self.prompt, recall=())
        done = self._generate()
        while self.calls and not self.tools.is_over:
            self.tools.answer(self.calls, self.situation)
            self._go_on(() if self.tools.is_over else self.prompt.tools)
            done = self._generate()
        if not self.writer.has_said and self.prompt.tools:
            self._go_on(())  # Ollama swallows a call that it cannot parse.
            done = self._generate()
        if not self.writer.has_said and self.tools.calls:
            self.writer.say(self.tools.last_resort())
        if not self.reply.content:
            raise errors.EmptyReply
        return done

    def _go_on(self, allowed: tuple[ToolSpec, ...]) -> None:
        """After the calls so far, and with only these of the tools."""
        self.writer.begin_round()
        self.rounds = self.tools.messages
        self.withdrawn |= {tool.name for tool in self.prompt.tools if tool not in allowed}
        tools = tuple(tool for tool in self.prompt.tools if tool in allowed)
        # While it fits, the prompt only grows, and the server reads only what is new.
        self.situation = replace(self.situation, rounds=self.rounds, tools=tools)
        self.prompt = replace(self.prompt, rounds=self.rounds, tools=tools)
        if self.prompt.spare(self.situation.budget) < 0:
            self._build_prompt(self.situation.budget)

    def _generate(self) -> Done:
        """The server has the last word on what fits, and on whether the model takes tools."""
        budget = self.situation.budget
        self.record = prompt_records.store(
            self.reply, self.model.name, self.prompt, budget, self.began_at
        )
        try:
            done = self._with_retries(lambda: self._stream(self._request(self.prompt, budget)))
        except errors.Overflow:
            unused = self.prompt.spare(budget)
            remembered = self.situation.room() - unused
            if remembered <= 0 or self.writer.has_begun:
                raise
            budget = replace(budget, margin=budget.margin + unused + ceil(remembered / 2))
        except errors.NoTools:
            if not self.prompt.tools:
                raise
            self._note_model(False)
        else:
            if self.prompt.tools and self.info.can_use_tools is None:
                self._note_model(True)
            self.writer.save(complete=True)
            prompt_records.close(self.record, done, self.first_token_after)
            return done
        self._build_prompt(budget)
        return self._generate()

    def _question(self) -> str:
        turn = self.conversation.messages.current().filter(turn=self.reply.turn)
        question = turn.sendable().filter(role=Message.Role.USER).first()
        if question is None:
            raise lifecycle.LeaseLost
        return question.content

    def _request(self, prompt: Prompt, budget: Budget) -> ChatRequest:
        think = self.assistant.thinking and self.info.can_think
        request = ChatRequest(
            model=self.model.name,
            messages=prompt.messages(),
            context_tokens=budget.context,
            # Reasoning counts as reply, and may take whatever room the prompt has left.
            reply_tokens=budget.reply_reserve + (max(prompt.spare(budget), 0) if think else 0),
            temperature=self.assistant.temperature,
            think=think,
            tools=prompt.tools,
        )
        for feature in features():
            request = feature.adjusted(self.reply, request)
        return request

    def _stream(self, request: ChatRequest) -> Done:
        self.calls = []
        batches = in_batches(self.model.client.chat(request), BATCH_SECONDS)
        with Meter(self.record) as meter, closing(batches):
            for batch in batches:
                meter.add(batch)
                self.writer.add(batch)
                self.calls += [event for event in batch if isinstance(event, Call)]
                if self.first_token_after is None and (self.writer.has_begun or self.calls):
                    self.first_token_after = timezone.now() - self.began_at
                    meter.first_token_after = self.first_token_after
                    prompt_records.note(self.record, first_token_after=self.first_token_after)
                if batch and isinstance(batch[-1], Done):
                    self._note_cached(request)
                    return batch[-1]
        raise errors.CutOff

    def _note_cached(self, request: ChatRequest) -> None:
        # A thinking model's template lays a reply out differently the next turn.
        reply = "" if self.info.can_think else self.reply.content
        CachedPrompt.note(request, reply, owner_id=self.conversation.owner_id, slots=slots.count())

    def _with_retries(self, call: Callable[[], T]) -> T:
        """Once text has been shown, trying again is left to the user."""
        for seconds in RETRY_AFTER_SECONDS:
            try:
                return call()
            except errors.ModelError as error:
                too_long = error.retry_after > LONGEST_WAIT_SECONDS
                if not error.passing or too_long or self.writer.has_begun:
                    raise
                self.writer.pause(max(seconds, error.retry_after))
        return call()
