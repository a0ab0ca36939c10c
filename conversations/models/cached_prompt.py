from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta

from django.db import models
from django.utils import timezone

from conversations.llm.beginnings import beginning, checksums
from conversations.llm.messages import ChatMessage, ChatRequest


class CachedPrompt(models.Model):
    """What a model last read, and so probably holds in its cache. No text is kept."""

    KEPT_FOR = timedelta(minutes=5)  # Ollama's default, before it unloads a model

    model = models.CharField(primary_key=True, max_length=200)
    checksums = models.JSONField()
    read_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.model

    @classmethod
    def note(cls, request: ChatRequest, reply: str = "") -> None:
        # Reasoning is not sent back, so the cached form of such a reply is of no use.
        if not request.think:
            messages = [*request.messages, ChatMessage("assistant", reply)]
            request = replace(request, messages=messages)
        cls.objects.bulk_create(
            [cls(model=request.model, checksums=checksums(request))],
            update_conflicts=True,
            unique_fields=["model"],
            update_fields=["checksums", "read_at"],
        )

    @classmethod
    def unread_beginnings(cls, request: ChatRequest) -> Iterator[ChatRequest]:
        """Sending one that is cached already would make the server drop all that follows it."""
        fresh = cls.objects.filter(model=request.model, read_at__gt=timezone.now() - cls.KEPT_FOR)
        cached = fresh.values_list("checksums", flat=True).first() or []
        for steps, checksum in enumerate(checksums(request), 1):
            if checksum not in cached:
                yield beginning(request, steps)
