"""Asking the ledger as a tool, and deciding which messages are for it."""

from pydantic import ValidationError

from conversations.finance.spelling import Unclear
from conversations.intent.words import Words
from conversations.models import Message, ToolCall
from conversations.tools.tool import Context, Proposal, Tool

from .answering import answer
from .choosing import is_for_the_ledger
from .models import LedgerAnswer
from .periods import Calendar
from .question import CUES, Question
from .reading import Reading
from .spans import Coverage
from .subjects import Subjects
from .wording import Wording


class AskLedger(Question, Tool):
    """Work out spending, income or subscriptions from the user's imported bank statements."""

    tool_name = "ask_ledger"

    def run(self, context: Context) -> str:
        found = answer(self, context.conversation.owner_id, context.today)
        LedgerAnswer.objects.create(
            conversation=context.conversation,
            call=context.call,
            question=self.model_dump(mode="json", exclude_defaults=True),
            answer=found.model_dump(mode="json", exclude_defaults=True),
        )
        return "\n".join(found.lines)

    def report(self, context: Context) -> str:
        return LedgerAnswer.objects.get(call=context.call).as_given.as_markdown()

    @staticmethod
    def propose(reply: Message, words: Words) -> list[Proposal]:
        wording = Wording(words.message)
        if not wording.may_ask:
            return []
        previous = _previous(reply) if words.earlier else None
        if not (previous or wording.names_money):
            return []
        owner_id, name = reply.conversation.owner_id, AskLedger.tool_name
        calendar = Calendar(
            words.today, Coverage.of(owner_id), previous.period if previous else None
        )
        is_clear = wording.is_about_the_past and bool(calendar.coverage)
        try:
            reading = Reading(wording, calendar, Subjects(owner_id), previous)
            if not (is_clear := is_for_the_ledger(reading, words)):
                return []
            questions = reading.questions() if calendar.coverage else [Question()]
        except Unclear as doubt:
            asking = Proposal.of(name, {}, question=str(doubt), runs=False, is_whole_answer=True)
            return [asking] if is_clear else []
        return [
            Proposal.of(
                name,
                question.model_dump(mode="json", exclude_defaults=True),
                is_whole_answer=not wording.wants_advice,
            )
            for question in questions
        ]

    @classmethod
    def is_offered(cls, question: str, *, to_a_small_model: bool) -> bool:
        return not to_a_small_model and bool(CUES.names_in(question, "offer"))


def _previous(reply: Message) -> Question | None:
    """What the turn before asked of the ledger."""
    replies = reply.conversation.messages.current().sendable().filter(turn=reply.turn - 1)
    calls = ToolCall.objects.filter(reply__in=replies, name=AskLedger.tool_name, question="")
    call = calls.filter(failed=False).last()
    try:
        return Question.model_validate_json(call.arguments) if call else None
    except ValidationError:  # An imported call may hold anything.
        return None
