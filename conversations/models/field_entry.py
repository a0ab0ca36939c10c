from typing import Any, Self

from django.db import models

from conversations.models.claim import Claim
from conversations.models.message import Message


class FieldEntryQuerySet(models.QuerySet["FieldEntry"]):
    def current(self) -> Self:
        """Without those from a message that has since been edited."""
        return self.filter(source__replaced_at=None)


class FieldEntry(models.Model):
    """What one message, or the user's own hand, put in one field of a claim's card."""

    claim = models.ForeignKey(Claim, models.CASCADE, related_name="entries")
    field = models.CharField(max_length=20)
    source = models.ForeignKey(
        Message, models.CASCADE, null=True, blank=True, related_name="+", help_text="Or typed."
    )
    text = models.TextField(blank=True, help_text="The value, or what was typed if it is unclear.")
    problem = models.TextField(blank=True, help_text="Why it is unclear.")
    said_at = models.DateTimeField()

    objects = FieldEntryQuerySet.as_manager()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Field entry {self.pk}"

    @property
    def is_typed(self) -> bool:
        return self.source_id is None

    @property
    def value(self) -> Any:
        column: Any = Claim._meta.get_field(self.field)
        if self.problem or not self.text:
            return column.get_default()
        return column.to_python(self.text)
