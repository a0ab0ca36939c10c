from django.db import models

from conversations.models import Card

from .findings import Answer


class LedgerAnswer(Card):
    """A question, and its answer as the reply was written from it."""

    question = models.JSONField()
    answer = models.JSONField()

    @property
    def as_given(self) -> Answer:
        return Answer.model_validate(self.answer)
