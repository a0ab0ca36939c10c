"""What the model server has read, and what it should read next. Neither holds any text."""

from typing import NamedTuple

from django.conf import settings
from django.db import models
from django.utils import timezone

from conversations.llm.beginnings import checksum, checksums
from conversations.llm.messages import ChatMessage, ChatRequest, ToolSpec
from conversations.models.assistant import Assistant


class Slot(NamedTuple):
    owner_id: int | None
    steps: list[int]
    whole: int | None
    """The prompt's checksum, if it was read to its end."""


class CachedPrompt(models.Model):
    """The last prompts that a model read, and so probably holds in its cache.

    Ollama puts each prompt in the slot that was used longest ago, after copying there as much of
    it as any slot has.
    """

    KEPT_FOR = settings.ADVISOR_KEEP_ALIVE  # Then Ollama unloads the model.

    model = models.CharField(primary_key=True, max_length=200)
    checksums = models.JSONField(help_text="For each slot, the latest last.")
    read_at = models.DateTimeField(default=timezone.now)

    @classmethod
    def note(
        cls,
        request: ChatRequest,
        reply: str = "",
        *,
        owner_id: int | None = None,
        slots: int = 1,
        is_whole: bool = True,
    ) -> None:
        # Reasoning is not sent back, so the cached form of such a reply is of no use.
        messages = [*request.messages, ChatMessage("assistant", "" if request.think else reply)]
        whole = checksum(request.messages, request.tools) if is_whole else None
        kept = cls.slots_of(request.model)[1 - slots :] if slots > 1 else []
        kept.append(Slot(owner_id, checksums(messages, request.tools), whole))
        CachedPrompt.objects.bulk_create(
            [CachedPrompt(model=request.model, checksums=kept)],
            update_conflicts=True,
            unique_fields=["model"],
            update_fields=["checksums", "read_at"],
        )

    @classmethod
    def slots_of(cls, model: str) -> list[Slot]:
        fresh = cls.objects.filter(model=model, read_at__gt=timezone.now() - cls.KEPT_FOR)
        listed = fresh.values_list("checksums", flat=True).first() or []
        # An older worker stores one prompt's steps.
        return [Slot(*slot) for slot in listed if isinstance(slot, list)]

    @classmethod
    def steps_of(cls, model: str, messages: list[ChatMessage], tools: tuple[ToolSpec, ...]) -> int:
        """How many of a prompt's steps are cached."""
        cached = {step for slot in cls.slots_of(model) for step in slot.steps}
        return len(cached.intersection(checksums(messages, tools)))

    @classmethod
    def holds(cls, request: ChatRequest) -> bool:
        whole = checksum(request.messages, request.tools)
        return any(slot.whole == whole for slot in cls.slots_of(request.model))


class NextMessage(models.Model):
    """Where a user's next message is likely to go, and what its draft has recalled so far."""

    owner = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+"
    )
    assistant = models.ForeignKey(Assistant, models.CASCADE, related_name="+")
    conversation_id = models.UUIDField(null=True, help_text="Empty for one that is yet to begin.")
    seen_at = models.DateTimeField(default=timezone.now, db_index=True)

    typed_at = models.DateTimeField(null=True)
    turn = models.PositiveIntegerField(default=0, help_text="That the draft is for.")
    recalled = models.JSONField(default=list, help_text="Ids of passages, in batches.")
    is_look_up = models.BooleanField(default=False)
