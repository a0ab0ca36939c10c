from django.db import models

from conversations.models import Card

from .kinds import CALCULATORS
from .kinds.calculator import Calculator


class Calculation(Card):
    """A calculator's card. It holds only inputs, so what it shows can never disagree with them."""

    kind = models.CharField(max_length=64)
    inputs = models.JSONField()

    class Meta(Card.Meta):
        app_label = "conversations"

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
