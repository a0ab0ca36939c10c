"""Whose messages are expected next, and how their prompts will begin."""

from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from conversations import locks
from conversations.inference import embedding, slots
from conversations.inference.chat import ChatModel
from conversations.memory import Prompt, QuestionTooLong, notes
from conversations.memory.sifting import is_a_look_up
from conversations.memory.stored.past import StoredPast, excerpts
from conversations.memory.stored.prompts import last_turn, next_situation
from conversations.models import Assistant, CachedPrompt, Conversation, NextMessage, Passage
from conversations.models.memory import scope_of

TYPING_LASTS = timedelta(seconds=30)
LIKELY_TO_GO_ON = timedelta(minutes=10)
# Someone who has sent a message goes before someone who only opens a page this much later.
ACTIVE_FOR = timedelta(minutes=2)
CANDIDATES = 20


@dataclass(frozen=True)
class Expected:
    conversation: Conversation
    at: datetime
    draft: NextMessage | None = None

    @property
    def is_typing(self) -> bool:
        typed_at = self.draft and self.draft.typed_at
        return bool(typed_at and typed_at > timezone.now() - TYPING_LASTS)

    def prompt(self) -> Prompt | None:
        """Up to its question. None if there is no room for one."""
        situation = next_situation(self.conversation, "")
        try:
            prompt = self.conversation.policy.build(situation)
        except QuestionTooLong:
            return None
        if not self.draft or not (batches := situation.past.read_ahead()):
            return prompt
        own = Passage.objects.filter(scope=scope_of(self.conversation))
        ids = own.filter(pk__in=[pk for batch in batches for pk in batch])
        recall = notes.in_batches(excerpts(ids.values_list("pk", flat=True)), batches)
        whole = replace(prompt, recall=recall, is_look_up=self.draft.is_look_up)
        return whole if whole.spare(situation.budget) >= 0 else prompt


def likeliest() -> list[Expected]:
    """One for each slot of the model server. Those who type come first, and keep their slots."""
    since = timezone.now() - LIKELY_TO_GO_ON
    active = Conversation.objects.filter(last_active_at__gt=since).select_related("assistant")
    by_owner = {
        each.owner_id: Expected(each, each.last_active_at + ACTIVE_FOR)
        for each in list(active[:CANDIDATES])[::-1]
    }
    seen = NextMessage.objects.filter(seen_at__gt=since).select_related("assistant")
    for row in seen.order_by("-seen_at")[:CANDIDATES]:
        if expected := _after(by_owner.get(row.owner_id), row):
            by_owner[row.owner_id] = expected
    by_model = {each.conversation.wanted_model: each.conversation for each in by_owner.values()}
    models = {ChatModel.of(conversation).name for conversation in by_model.values()}
    holders = {slot.owner_id for model in models for slot in CachedPrompt.slots_of(model)}

    def claim(each: Expected) -> tuple[bool, bool, datetime]:
        return each.is_typing, each.is_typing and each.conversation.owner_id in holders, each.at

    return sorted(by_owner.values(), key=claim, reverse=True)[: slots.count()]


def _after(active: Expected | None, row: NextMessage) -> Expected | None:
    """What a page has told of a user, unless they have sent a message since."""
    sent_at = active.conversation.last_active_at if active else row.seen_at - LIKELY_TO_GO_ON
    if row.seen_at < sent_at:
        return None
    conversation = unbegun(row.owner_id, row.assistant)
    if row.conversation_id:
        stored = Conversation.objects.filter(pk=row.conversation_id).select_related("assistant")
        if not stored:
            return None
        conversation = stored[0]
    has_draft = row.typed_at and row.typed_at > sent_at
    at = max(row.seen_at, active.at) if active else row.seen_at
    return Expected(conversation, at, row if has_draft else None)


def unbegun(owner_id: int, assistant: Assistant) -> Conversation:
    """What the home page would start."""
    memory = {"policy": assistant.default_memory}
    return Conversation(owner_id=owner_id, assistant=assistant, memory=memory)


@transaction.atomic
def note_look(conversation: Conversation, **more: Any) -> None:
    fields = {
        "assistant": conversation.assistant,
        "conversation_id": None if conversation._state.adding else conversation.pk,
        "seen_at": timezone.now(),
        **more,
    }
    if locks.on_user(conversation.owner_id):
        NextMessage.objects.update_or_create(owner_id=conversation.owner_id, defaults=fields)


def note_draft(conversation: Conversation, draft: str) -> bool:
    """Keep what a draft recalls, and not the draft. False if there is no slot to read that into."""
    note_look(conversation, typed_at=timezone.now())
    if all(each.conversation.owner_id != conversation.owner_id for each in likeliest()):
        return False
    past = StoredPast(conversation, last_turn(conversation) + 1)
    past.by_meaning = embedding.is_local()
    with suppress(QuestionTooLong):
        prompt = conversation.policy.build(replace(next_situation(conversation, draft), past=past))
        NextMessage.objects.filter(owner=conversation.owner_id).update(
            turn=past.turn,
            recalled=notes.batches_of(prompt.recall),
            is_look_up=bool(prompt.recall) and is_a_look_up(draft),
        )
    return True
