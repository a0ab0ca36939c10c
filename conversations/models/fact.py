from typing import Self

from django.conf import settings
from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from conversations.models.assistant import Assistant
from conversations.models.message import Message


class FactQuerySet(models.QuerySet["Fact"]):
    def current(self) -> Self:
        """The newest value of each subject."""
        newer = Fact.objects.filter(
            Q(stated_at__gt=OuterRef("stated_at"))
            | Q(stated_at=OuterRef("stated_at"), pk__gt=OuterRef("pk")),
            owner=OuterRef("owner"),
            assistant=OuterRef("assistant"),
            subject=OuterRef("subject"),
        )
        return self.filter(~Exists(newer))


class Fact(models.Model):
    """Something about a user. A correction is a newer row, so receipts can point to either."""

    SUBJECT_LENGTH = 80
    VALUE_LENGTH = 300

    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="facts", db_index=False
    )
    assistant = models.ForeignKey(Assistant, models.CASCADE, related_name="+")
    subject = models.CharField(max_length=SUBJECT_LENGTH, help_text="In lower case.")
    value = models.CharField(max_length=VALUE_LENGTH)
    quote = models.TextField(blank=True)
    source = models.ForeignKey(
        Message,
        models.CASCADE,
        null=True,
        blank=True,
        related_name="facts",
        help_text="Empty if it was written on the Memory page.",
    )
    stated_at = models.DateTimeField(default=timezone.now)
    pinned = models.BooleanField(default=False)

    objects = FactQuerySet.as_manager()

    class Meta:
        ordering = ["-stated_at", "-id"]
        indexes = [models.Index(fields=["owner", "assistant", "subject"], name="fact_subjects")]

    def __str__(self) -> str:
        return f"Fact {self.pk}"

    def versions(self) -> FactQuerySet:
        """Every value that its subject has had, newest first."""
        return Fact.objects.filter(
            owner=self.owner_id, assistant=self.assistant_id, subject=self.subject
        )
