"""The calculators as tools. A call leaves a card, which the user can go on to change."""

from contextlib import suppress
from typing import Any

from django.db.models import Q
from pydantic import ValidationError

from conversations.finance.standing import Standing
from conversations.intent.mentions import mentions_in
from conversations.intent.words import Words
from conversations.models import Message, ToolCall
from conversations.models.message import turn_of
from conversations.tools.tool import Context, Proposal, Tool, ToolError

from .intent import sums
from .intent.filling import Filling
from .intent.reading import checked_sum
from .intent.recipes import PAYOFF, RECIPES
from .intent.starting import started, topped_up
from .kinds import CALCULATORS
from .kinds.calculator import Calculator, Unworkable
from .models import Calculation
from .standing import standing_of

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
        wanted = sums.wanted(words, kinds, last)
        if not wanted and PAYOFF.kind in kinds and sums.may_compare_debts(words):
            owed = started(PAYOFF, _standing(reply), words.message)
            wanted = [owed] if len(owed.debts) > 1 else []
        return [_proposal(filling, reply, words) for filling in wanted]

    def checked(self, reply: Message, words: Words) -> Proposal | None:
        if self.kind not in RECIPES:
            return None
        written = Filling.of_arguments(RECIPES[self.kind], self.model_dump(exclude_defaults=True))
        return _proposal(checked_sum(written, words, _last_sum(reply, words)), reply, words)

    def report(self, context: Context) -> str:
        result = context.call.calculation.calculator.calculate()
        figures = [f"- {figure}" for figure in result.listed()]
        return "\n".join([f"{result.answer} That is for {result.given}", "", *figures])

    @classmethod
    def is_offered(cls, question: str, *, to_a_small_model: bool) -> bool:
        if cls.kind not in RECIPES:
            return True
        return not to_a_small_model and len(mentions_in(question)) >= FIGURES_IN_A_SUM


def _keep_changes(card: Calculation, call: ToolCall) -> None:
    """What the user typed into the card that this one replaces outlasts Regenerate and Edit."""
    old = _replaced_by(call)
    if not (old and old.call and old.edited_at):
        return
    calculator = CALCULATORS[card.kind]
    is_edited = old.call.reply.set_aside_at is not None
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
    """The card in the same place, in the last version in view that had one of its kind."""
    cards = call.reply.conversation.calculations.filter(
        kind=call.name, call__reply__in=turn_of(call.reply), forgotten=False
    )
    earlier = cards.filter(call__reply__lt=call.reply, call__reply__forgotten=False)
    latest = earlier.order_by("-call__reply__replaced_at", "-pk").values("call__reply")[:1]
    place = cards.filter(call__reply=call.reply).count()
    return earlier.filter(call__reply=latest)[place:].first()


def _standing(reply: Message) -> Standing:
    """The facts that this conversation may use are among its words already."""
    return standing_of(reply.conversation.owner_id, with_facts=False)


def _proposal(filling: Filling, reply: Message, words: Words) -> Proposal:
    if filling.missing:
        filling = topped_up(filling, _standing(reply), words.message)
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
    if not call:
        return None
    asked = Filling.of_arguments(RECIPES[call.name], call.as_call().as_object())
    return asked.with_origins(call.origins)


def _tool_for(calculator: type[Calculator]) -> type[Tool]:
    namespace = {
        "__module__": __name__,
        "__doc__": calculator.__doc__,
        "tool_name": calculator.kind,
    }
    return type(calculator.__name__, (calculator, CalculatorTool), namespace)


def with_changes(new: Any, old: Any, changed: Any) -> Any:
    """`changed` is `old` as the user left it. That holds wherever `new` only repeats `old`."""
    if new == old:
        return changed
    versions = new, old, changed
    if all(isinstance(each, dict) for each in versions):
        merged = {
            name: with_changes(*(each.get(name) for each in versions)) for name in new | changed
        }
        return {name: value for name, value in merged.items() if value is not None}
    if all(isinstance(each, list) for each in versions) and len(old) <= len(changed):
        rows = [with_changes(*row) for row in zip(*versions, strict=False)]
        return rows + new[len(rows) :] + changed[len(old) :]
    return new


ALL = [_tool_for(calculator) for calculator in CALCULATORS.values()]
