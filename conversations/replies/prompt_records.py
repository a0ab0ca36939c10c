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
from conversations.memory.stored import past
from conversations.memory.stored.past import rounds_of, turns_before
from conversations.models import Fact, Message, Profile, PromptRecord, SystemPrompt
from conversations.replies import lifecycle
from conversations.replies.figures import sources

logger = logging.getLogger(__name__)


@transaction.atomic
def store(
    reply: Message, model: str, prompt: Prompt, budget: Budget, began_at: datetime
) -> PromptRecord:
    lifecycle.write(reply)
    tools = [tool.definition for tool in prompt.tools]
    record = PromptRecord(
        reply=reply,
        created_at=began_at,
        model=model,
        memory=reply.conversation.memory,
        system_prompt=SystemPrompt.of(prompt.system),
        tools=SystemPrompt.of(json.dumps(tools)) if tools else None,
        feature_notes=prompt.feature_notes,
        rounds=sum(bool(message.calls) for message in prompt.rounds),
        today=prompt.today,
        first_turn=prompt.first_turn or reply.turn,
        window_messages=len(prompt.layers()["window"]),
        sources={
            "facts": [fact.id for fact in prompt.facts],
            "summary": [prompt.summary.id] if prompt.summary else [],
            "new_facts": [fact.id for fact in prompt.new_facts],
            "recall": [excerpt.id for excerpt in prompt.recall],
            **_by_kind(prompt.quotations),
        },
        batches=notes.batches_of(prompt.recall),
        cuts={turn.number: turn.cut for turn in prompt.turns if turn.cut is not None},
        context_tokens=budget.context,
        reply_reserve=budget.reply_reserve,
        margin=budget.margin,
        layer_tokens=prompt.tokens(budget),
        queued_for=began_at - reply.created_at,
    )
    record.save()
    return record


def _by_kind(quotations: tuple[notes.Quotation, ...]) -> dict[str, list[int]]:
    kinds = {each.kind for each in quotations}
    return {kind: [each.id for each in quotations if each.kind == kind] for kind in kinds}


def note(record: PromptRecord, **fields: object) -> None:
    PromptRecord.objects.filter(pk=record.pk).update(**fields)


def close(record: PromptRecord, done: Done, first_token_after: timedelta | None) -> None:
    note(
        record,
        prompt_tokens=done.prompt_tokens,
        reply_tokens=done.reply_tokens,
        first_token_after=first_token_after,
        finished_after=timezone.now() - record.created_at,
    )
    logger.info(
        "reply=%s model=%s window_messages=%s estimated_tokens=%s prompt_tokens=%s reply_tokens=%s",
        *(record.pk, record.model, record.window_messages),
        *(record.estimated_tokens, done.prompt_tokens, done.reply_tokens),
    )


@dataclass(frozen=True)
class Reading:
    """A record with the text that it points to."""

    record: PromptRecord
    prompt: Prompt
    left_out: int
    """Messages of the conversation from before the window."""
    since_deleted: int
    """Messages and notes that were sent, and can no longer be shown."""


def read(record: PromptRecord) -> Reading:
    reply, conversation = record.reply, record.reply.conversation
    history = conversation.messages.current_at(record.created_at)
    window = takewhile(lambda t: t.number >= record.first_turn, turns_before(history, reply.turn))
    question = history.sendable().filter(turn=reply.turn, role=Message.Role.USER).first()
    summary = conversation.summaries.filter(pk__in=record.sources.get("summary", [])).first()
    tools = record.tools.text if record.tools else "[]"
    calls = [] if reply.forgotten else reply.tool_calls.filter(round__lt=record.rounds)
    recalled = past.excerpts(record.sources.get("recall", []))
    prompt = Prompt(
        system=record.system_prompt.text,
        question=question.content if question else "",
        turns=tuple(turn.cut_to(record.cuts.get(str(turn.number))) for turn in window)[::-1],
        facts=_facts(record, "facts"),
        summary=notes.Summary(summary.pk, summary.text) if summary else None,
        new_facts=_facts(record, "new_facts"),
        recall=notes.in_batches(recalled, record.batches or []),
        today=record.today or Profile.of(conversation.owner_id).day_of(record.created_at),
        tools=tuple(ToolSpec(**spec) for spec in json.loads(tools)),
        feature_notes=record.feature_notes,
        shares_tools=record.batches is not None,
        rounds=tuple(rounds_of(calls)),
        quotations=tuple(sources.quotations(record)),
    )
    sent = record.window_messages + 1 + sum(map(len, record.sources.values()))
    shown = [*prompt.layers()["window"], *prompt.facts, *prompt.new_facts, *prompt.recall]
    return Reading(
        record,
        prompt,
        left_out=history.filter(turn__lt=record.first_turn).exclude(content="").count(),
        since_deleted=sent - len(shown) - len(prompt.quotations) - bool(question) - bool(summary),
    )


def _facts(record: PromptRecord, layer: str) -> tuple[notes.Fact, ...]:
    facts = Fact.objects.filter(pk__in=record.sources.get(layer, [])).order_by("pk")
    return tuple(past.as_notes(facts, record.reply.conversation))
