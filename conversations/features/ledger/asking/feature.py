from collections.abc import Iterator
from typing import Any, Self

from pydantic import model_validator

from conversations.models import Conversation, Message
from conversations.models.message import MessageQuerySet
from conversations.seam import Feature
from conversations.transfer.entries import CardEntry, CardText

from .figures import LedgerAnswers
from .findings import Answer, escaped
from .models import LedgerAnswer
from .question import Question
from .tools import AskLedger
from .wording import Wording


class LedgerAnswerEntry(CardEntry):
    table = LedgerAnswer

    question: dict[str, Any]
    answer: dict[str, Any]

    @model_validator(mode="after")
    def can_be_drawn(self) -> Self:
        Question.model_validate(self.question)
        Answer.model_validate(self.answer)
        return self


class Asking(Feature):
    tools = [AskLedger]
    sources = [LedgerAnswers()]
    urls = "conversations.features.ledger.asking.pages"
    slots = {name: f"ledger/answer.html#{name}" for name in ["head", "call"]}
    card = LedgerAnswerEntry

    def keeps_from_memory(self, turn: MessageQuerySet) -> bool:
        """Unless the user made a remark beside the question."""
        if not LedgerAnswer.objects.filter(call__reply__in=turn).exists():
            return False
        asked = turn.current().filter(role=Message.Role.USER)
        return not any(Wording(message.content).has_asides for message in asked)

    def as_text(self, conversation: Conversation) -> Iterator[CardText]:
        for card in LedgerAnswer.objects.filter(conversation=conversation).select_related("call"):
            answer = card.as_given
            totals = [total for each in answer.findings for total in [*each.figures, *each.chart]]
            if totals:
                yield CardText(
                    escaped(answer.title),
                    [escaped(f"{total.money}: {total.label}") for total in totals],
                    reply_id=card.call.reply_id if card.call else None,
                )


FEATURE = Asking()
