"""The calculators as tools. A call leaves a card, which the user can go on to change."""

from contextlib import suppress
from datetime import date

from django.db.models import Q
from pydantic import ValidationError

from conversations.finance import calculators
from conversations.finance.calculator import Calculator
from conversations.finance.merging import with_changes
from conversations.finance.result import Unworkable
from conversations.intent import sums
from conversations.intent.checking import checked_sum
from conversations.intent.filling import Filling
from conversations.intent.mentions import mentions_in
from conversations.intent.recipes import RECIPES
from conversations.intent.words import Words
from conversations.models import Calculation, Conversation, Message, ToolCall
from conversations.tools.tool import Context, Proposal, Tool, ToolError

CARDS_IN_A_PROMPT = 3
CHARACTERS_IN_A_PROMPT = 800
NEWS = "Calculator cards that the user filled in or changed. They replace earlier results:"
CHANGED = "The user typed these figures into the card. They replace those in the message."
TURNS_TO_FOLLOW_UP = 3
FIGURES_IN_A_SUM = 2


class CalculatorTool(Calculator, Tool):
    def run(self, context: Context) -> str:
        card = Calculation(
            conversation=context.conversation,
            call=context.call,
            kind=self.kind,
            inputs=self.as_stored(),
        )
        _keep_changes(card, context.call)
        try:
            result = card.calculator.calculate()
        except Unworkable as reason:
            raise ToolError(str(reason)) from None
        card.save()
        return f"{result.in_brief()}\n{CHANGED}" if card.edited_at else result.in_brief()

    @staticmethod
    def propose(reply: Message, words: Words) -> list[Proposal]:
        kinds, last = reply.conversation.assistant.tools, _last_sum(reply, words)
        return [_proposal(filling) for filling in sums.wanted(words, kinds, last)]

    def checked(self, reply: Message, words: Words) -> Proposal | None:
        if self.kind not in RECIPES:
            return None
        written = Filling.of_arguments(RECIPES[self.kind], self.model_dump(exclude_defaults=True))
        return _proposal(checked_sum(written, words, _last_sum(reply, words)))

    def report(self, context: Context) -> str:
        result = context.call.calculation.calculator.calculate()
        figures = [f"- {label}: {value}" for label, value in result.figures.items()]
        return "\n".join([f"{result.answer} That is for {result.given}", "", *figures])

    @classmethod
    def is_offered(cls, question: str, *, to_a_small_model: bool) -> bool:
        if cls.kind not in RECIPES:
            return True
        return not to_a_small_model and len(mentions_in(question)) >= FIGURES_IN_A_SUM

    @staticmethod
    def open_work(conversation: Conversation, today: date) -> str:
        cards = [card.calculator for card in conversation.calculations.news()[:CARDS_IN_A_PROMPT]]
        notes = [f"{card.title}: {card.calculate().in_brief()}" for card in reversed(cards)]
        while len(notes) > 1 and sum(map(len, notes)) > CHARACTERS_IN_A_PROMPT:
            del notes[0]
        return "\n".join([NEWS, *notes]) if notes else ""


def _keep_changes(card: Calculation, call: ToolCall) -> None:
    """What the user typed into the card that this one replaces outlasts Regenerate and Edit."""
    old = _replaced_by(call)
    if not (old and old.call and old.edited_at):
        return
    calculator = calculators.CALCULATORS[card.kind]
    questions = card.conversation.messages.filter(turn=call.reply.turn, role=Message.Role.USER)
    is_edited = questions.filter(pk__gt=old.call.reply_id).exists()
    # Changes that leave an edited question without an answer are let go.
    with suppress(ValidationError, Unworkable):
        kept = old.calculator
        if is_edited:
            proposed = calculator.model_validate_json(old.call.arguments).as_stored()
            kept = calculator.model_validate(with_changes(card.inputs, proposed, old.inputs))
            kept.calculate()
        if kept.as_stored() != card.inputs:
            card.inputs, card.edited_at = kept.as_stored(), old.edited_at


def _replaced_by(call: ToolCall) -> Calculation | None:
    """The card in the same place, in the latest version of the reply that had one of its kind."""
    cards = call.reply.conversation.calculations.filter(
        kind=call.name, call__reply__turn=call.reply.turn, forgotten=False
    )
    earlier = cards.filter(call__reply__lt=call.reply, call__reply__forgotten=False)
    latest = earlier.order_by("-pk").values("call__reply")[:1]
    place = cards.filter(call__reply=call.reply).count()
    return earlier.filter(call__reply=latest)[place:].first()


def _proposal(filling: Filling) -> Proposal:
    return Proposal.of(
        filling.recipe.kind,
        filling.arguments(),
        question=filling.question,
        runs=not filling.question,
        origins=filling.origins,
        preface=filling.reminder,
    )


def _last_sum(reply: Message, words: Words) -> Filling | None:
    """The latest card as it now stands, or a later call that is still without an answer."""
    turns = reply.turn - min(TURNS_TO_FOLLOW_UP, len(words.earlier) + 1), reply.turn - 1
    replies = reply.conversation.messages.current().sendable().filter(turn__range=turns)
    calls = ToolCall.objects.filter(reply__in=replies, name__in=RECIPES).select_related("reply")
    cards = reply.conversation.calculations.filter(
        Q(call__in=calls) | Q(call=None, after_turn__range=turns), kind__in=RECIPES, forgotten=False
    )
    call, card = calls.last(), cards.order_by("created_at", "id").last()
    is_newer = card and call and not card.call_id and card.after_turn >= call.reply.turn
    if card and (not call or card.call_id == call.pk or is_newer):
        arguments = card.calculator.model_dump(exclude_defaults=True)
        return Filling.of_arguments(RECIPES[card.kind], arguments)
    return Filling.of_arguments(RECIPES[call.name], call.as_call().as_object()) if call else None


def _tool_for(calculator: type[Calculator]) -> type[Tool]:
    namespace = {
        "__module__": __name__,
        "__doc__": calculator.__doc__,
        "tool_name": calculator.kind,
    }
    return type(calculator.__name__, (calculator, CalculatorTool), namespace)


ALL = [_tool_for(calculator) for calculator in calculators.ALL]
