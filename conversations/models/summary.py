from django.db import models

from conversations.models.conversation import Conversation


class Summary(models.Model):
    """A conversation from its start to a turn. Earlier ones are kept for their receipts."""

    conversation = models.ForeignKey(
        Conversation, models.CASCADE, related_name="summaries", db_index=False
    )
    through_turn = models.PositiveIntegerField()
    text = models.TextField(blank=True)

    class Meta:
        verbose_name_plural = "summaries"
        ordering = ["-through_turn"]
        constraints = [
            models.UniqueConstraint(fields=["conversation", "through_turn"], name="summary_chain")
        ]

    def __str__(self) -> str:
        return f"Summary {self.pk}"
