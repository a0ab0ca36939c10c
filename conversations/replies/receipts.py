"""Writing down what a model was sent, and reading it back."""

import json
import logging
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import takewhile

from django.db import transaction
from django.utils import timezone

from conversations.llm.messages import Done, ToolSpec
from conversations.memory import Budget, Prompt, notes
from conversations.models import Fact, Message, Profile, Receipt, SystemPrompt
from conversations.recall import past
from conversations.replies import lifecycle
from conversations.replies.history import rounds_of, turns_before

logger = logging.getLogger(__name__)


@transaction.atomic
def record(
    reply: Message, model: str, prompt: Prompt, budget: Budget, began_at: datetime
) -> Receipt:
    lifecycle.write(reply)
    tools = [tool.definition for tool in prompt.tools]
    receipt = Receipt(
        reply=reply,
        created_at=began_at,
        model=model,
        memory=reply.conversation.memory,
        system_prompt=SystemPrompt.of(prompt.system),
        tools=SystemPrompt.of(json.dumps(tools)) if tools else None,
        open_work=prompt.open_work,
        rounds=sum(bool(message.calls) for message in prompt.rounds),
        today=prompt.today,
        first_turn=prompt.first_turn or reply.turn,
        window_messages=len(prompt.layers()["window"]),
        sources={
            "facts": [fact.id for fact in prompt.facts],
            "summary": [prompt.summary.id] if prompt.summary else [],
            "new_facts": [fact.id for fact in prompt.new_facts],
            "recall": [excerpt.id for excerpt in prompt.recall],
        },
        cuts={turn.number: turn.cut for turn in prompt.turns if turn.cut is not None},
        context_tokens=budget.context,
        reply_reserve=budget.reply_reserve,
        margin=budget.margin,
        layer_tokens=prompt.tokens(budget),
        queued_for=began_at - reply.created_at,
    )
    receipt.save()
    return receipt


def note(receipt: Receipt, **fields: object) -> None:
    Receipt.objects.filter(pk=receipt.pk).update(**fields)


def close(receipt: Receipt, done: Done, first_token_after: timedelta | None) -> None:
    note(
        receipt,
        prompt_tokens=done.prompt_tokens,
        reply_tokens=done.reply_tokens,
        first_token_after=first_token_after,
        finished_after=timezone.now() - receipt.created_at,
    )
    logger.info(
        "reply=%s model=%s window_messages=%s estimated_tokens=%s prompt_tokens=%s reply_tokens=%s",
        *(receipt.pk, receipt.model, receipt.window_messages),
        *(receipt.estimated_tokens, done.prompt_tokens, done.reply_tokens),
    )


@dataclass(frozen=True)
class Reading:
    """A receipt with the text that it points to."""

    receipt: Receipt
    prompt: Prompt
    left_out: int
    """Messages of the conversation from before the window."""
    since_deleted: int
    """Messages and notes that were sent, and can no longer be shown."""


def read(receipt: Receipt) -> Reading:
    reply, conversation = receipt.reply, receipt.reply.conversation
    history = conversation.messages.current_at(receipt.created_at)
    window = takewhile(lambda t: t.number >= receipt.first_turn, turns_before(history, reply.turn))
    question = history.sendable().filter(turn=reply.turn, role=Message.Role.USER).first()
    summary = conversation.summaries.filter(pk__in=receipt.sources.get("summary", [])).first()
    tools = receipt.tools.text if receipt.tools else "[]"
    calls = [] if reply.forgotten else reply.tool_calls.filter(round__lt=receipt.rounds)
    prompt = Prompt(
        system=receipt.system_prompt.text,
        question=question.content if question else "",
        turns=tuple(turn.cut_to(receipt.cuts.get(str(turn.number))) for turn in window)[::-1],
        facts=_facts(receipt, "facts"),
        summary=notes.Summary(summary.pk, summary.text) if summary else None,
        new_facts=_facts(receipt, "new_facts"),
        recall=tuple(past.excerpts(receipt.sources.get("recall", []))),
        today=receipt.today or Profile.of(conversation.owner_id).day_of(receipt.created_at),
        tools=tuple(ToolSpec(**spec) for spec in json.loads(tools)),
        open_work=receipt.open_work,
        rounds=tuple(rounds_of(calls)),
    )
    sent = receipt.window_messages + 1 + sum(map(len, receipt.sources.values()))
    shown = [*prompt.layers()["window"], *prompt.facts, *prompt.new_facts, *prompt.recall]
    return Reading(
        receipt,
        prompt,
        left_out=history.filter(turn__lt=receipt.first_turn).exclude(content="").count(),
        since_deleted=sent - len(shown) - bool(question) - bool(summary),
    )


def _facts(receipt: Receipt, layer: str) -> tuple[notes.Fact, ...]:
    facts = Fact.objects.filter(pk__in=receipt.sources.get(layer, [])).order_by("pk")
    return tuple(past.as_notes(facts, receipt.reply.conversation))
