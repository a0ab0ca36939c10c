from django.conf import settings
from django.db import models
from django.utils import timezone

from conversations.llm.beginnings import checksums
from conversations.llm.messages import ChatMessage, ChatRequest, ToolSpec


class CachedPrompt(models.Model):
    """What a model last read, and so probably holds in its cache. No text is kept."""

    KEPT_FOR = settings.ADVISOR_KEEP_ALIVE  # Then Ollama unloads the model.

    model = models.CharField(primary_key=True, max_length=200)
    checksums = models.JSONField()
    read_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.model

    @staticmethod
    def note(request: ChatRequest, reply: str = "") -> None:
        # Reasoning is not sent back, so the cached form of such a reply is of no use.
        messages = [*request.messages, ChatMessage("assistant", "" if request.think else reply)]
        CachedPrompt.objects.bulk_create(
            [CachedPrompt(model=request.model, checksums=checksums(messages, request.tools))],
            update_conflicts=True,
            unique_fields=["model"],
            update_fields=["checksums", "read_at"],
        )

    @classmethod
    def steps_of(cls, model: str, messages: list[ChatMessage], tools: tuple[ToolSpec, ...]) -> int:
        """How many of a prompt's steps are cached."""
        fresh = cls.objects.filter(model=model, read_at__gt=timezone.now() - cls.KEPT_FOR)
        cached = fresh.values_list("checksums", flat=True).first() or []
        return len(set(cached) & set(checksums(messages, tools)))
