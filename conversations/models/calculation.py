from typing import Self

from django.db import models
from django.db.models import Q
from django.utils import timezone

from conversations.finance.calculator import Calculator
from conversations.finance.calculators import CALCULATORS
from conversations.models.conversation import Conversation
from conversations.models.tool_call import ToolCall


class CalculationQuerySet(models.QuerySet["Calculation"]):
    def by_hand(self) -> Self:
        return self.filter(call=None)

    def in_view(self) -> Self:
        """Without those that were forgotten, or replaced along with their reply."""
        standing = Q(call=None) | Q(call__reply__forgotten=False, call__reply__replaced_at=None)
        return self.filter(standing, forgotten=False)

    def news(self) -> Self:
        """What a model may be shown and cannot find in history, the latest first."""
        return self.in_view().exclude(edited_at=None).order_by("-edited_at")


class Calculation(models.Model):
    """A calculator's card. It holds only inputs, so what it shows can never disagree with them."""

    MAX_BY_HAND = 20

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="calculations")
    call = models.OneToOneField(
        ToolCall, models.CASCADE, null=True, blank=True, help_text="Empty if made by hand."
    )
    after_turn = models.PositiveIntegerField(default=0, help_text="Its place, if made by hand.")
    kind = models.CharField(max_length=64)
    inputs = models.JSONField()
    forgotten = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    edited_at = models.DateTimeField(
        null=True, blank=True, help_text="Empty while the inputs are the model's."
    )

    objects = CalculationQuerySet.as_manager()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Calculation {self.pk}"

    @property
    def remark(self) -> str:
        if not self.edited_at:
            return ""
        if not self.call_id:
            return "Your own figures"
        is_carried_over = self.edited_at < self.created_at
        return "With your changes" if is_carried_over else "Changed since the reply"

    @property
    def calculator(self) -> Calculator:
        return CALCULATORS[self.kind].model_validate(self.inputs)
