"""The calculators as tools. A call leaves a card, which the user can go on to change."""

from datetime import date

from conversations.finance import calculators
from conversations.finance.calculator import Calculator
from conversations.finance.result import Unworkable
from conversations.models import Conversation
from conversations.tools.tool import Context, Tool, ToolError

CARDS_IN_A_PROMPT = 3
CHARACTERS_IN_A_PROMPT = 800
NEWS = "Calculator cards that the user filled in or changed. They replace earlier results:"


class CalculatorTool(Calculator, Tool):
    def run(self, context: Context) -> str:
        try:
            result = self.calculate()
        except Unworkable as reason:
            raise ToolError(str(reason)) from None
        context.conversation.calculations.create(
            call=context.call, kind=self.kind, inputs=self.as_stored()
        )
        return result.in_brief()

    @staticmethod
    def open_work(conversation: Conversation, today: date) -> str:
        cards = [card.calculator for card in conversation.calculations.news()[:CARDS_IN_A_PROMPT]]
        notes = [f"{card.title}: {card.calculate().in_brief()}" for card in reversed(cards)]
        while len(notes) > 1 and sum(map(len, notes)) > CHARACTERS_IN_A_PROMPT:
            del notes[0]
        return "\n".join([NEWS, *notes]) if notes else ""


def _tool_for(calculator: type[Calculator]) -> type[Tool]:
    namespace = {
        "__module__": __name__,
        "__doc__": calculator.__doc__,
        "tool_name": calculator.kind,
    }
    return type(calculator.__name__, (calculator, CalculatorTool), namespace)


ALL = [_tool_for(calculator) for calculator in calculators.ALL]
