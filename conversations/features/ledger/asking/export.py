"""An answer's card in an export, and as text."""

from collections.abc import Iterator
from typing import Any, Self

from pydantic import model_validator

from conversations.models import Conversation
from conversations.transfer.entries import CardEntry, CardText

from .findings import Answer, escaped
from .models import LedgerAnswer
from .question import Question


class LedgerAnswerEntry(CardEntry):
    table = LedgerAnswer

    question: dict[str, Any]
    answer: dict[str, Any]

    @model_validator(mode="after")
    def can_be_drawn(self) -> Self:
        Question.model_validate(self.question)
        Answer.model_validate(self.answer)
        return self


def cards_as_text(conversation: Conversation) -> Iterator[CardText]:
    for card in LedgerAnswer.objects.filter(conversation=conversation).select_related("call"):
        answer = card.as_given
        totals = [total for each in answer.findings for total in [*each.figures, *each.chart]]
        if totals:
            yield CardText(
                escaped(answer.title),
                [escaped(f"{total.money}: {total.label}") for total in totals],
                reply_id=card.call.reply_id if card.call else None,
            )
