from collections.abc import Iterator
from datetime import date
from typing import Any, Self

from django.contrib.auth.models import User
from django.template.defaultfilters import pluralize
from pydantic import model_validator

from conversations.erasure.repeats import Repeat, Search
from conversations.finance.standing import Projection
from conversations.models import Conversation
from conversations.seam import Feature
from conversations.transfer.entries import CardEntry, CardText, Slug

from . import tools
from .figures import Calculations
from .kinds import CALCULATORS
from .models import Calculation

CARDS_IN_A_PROMPT = 3
CHARACTERS_IN_A_PROMPT = 800
NEWS = "Calculator cards that the user filled in or changed. They replace earlier results:"
SLOTS = ["head", "buttons", "call", "transcript", "deleting_a_message", "planning"]


class CalculationEntry(CardEntry):
    table = Calculation

    kind: Slug
    inputs: dict[str, Any]

    @model_validator(mode="after")
    def has_an_answer(self) -> Self:
        if self.kind not in CALCULATORS:
            raise ValueError(f"The kind should be one of: {', '.join(CALCULATORS)}")
        calculator = CALCULATORS[self.kind].model_validate(self.inputs)
        calculator.calculate()
        self.inputs = calculator.as_stored()
        return self


class Calculators(Feature):
    tools = tools.ALL
    sources = [Calculations()]
    urls = "conversations.features.calculators.pages"
    slots = {name: f"calculators/slots.html#{name}" for name in SLOTS}
    card = CalculationEntry

    def prompt_note(self, conversation: Conversation, today: date) -> str:
        if not CALCULATORS.keys() & conversation.assistant.tools:
            return ""
        cards = [card.calculator for card in conversation.calculations.news()[:CARDS_IN_A_PROMPT]]
        notes = [f"{card.title}: {card.calculate().in_brief()}" for card in reversed(cards)]
        while len(notes) > 1 and sum(map(len, notes)) > CHARACTERS_IN_A_PROMPT:
            del notes[0]
        return "\n".join([NEWS, *notes]) if notes else ""

    def projection(self, user: User, card_id: int) -> Projection | None:
        card = Calculation.objects.filter(conversation__owner=user, pk=card_id).first()
        return card.calculator.calculate().projection if card else None

    def as_text(self, conversation: Conversation) -> Iterator[CardText]:
        for card in conversation.calculations.select_related("call"):
            title, result = card.calculator.title, card.calculator.calculate()
            yield CardText(
                f"{title} ({card.remark.lower()})" if card.remark else title,
                [result.answer, f"Given: {result.given}", *result.listed()],
                reply_id=card.call.reply_id if card.call else None,
                after_turn=card.after_turn,
            )

    def repeats(self, search: Search) -> Iterator[Repeat]:
        owned = Calculation.objects.filter(conversation__owner=search.owner, forgotten=False)
        cards = [
            card
            for card in owned.filter(edited_at__gte=search.since)
            if search.holds(f"{card.calculator.calculate().in_brief()}\n{card.inputs}")
        ]
        if cards:
            yield Repeat(
                f"So do{pluralize(cards, 'es,')} {len(cards)} calculator card{pluralize(cards)}.",
                {card.conversation_id for card in cards},
                lambda: owned.filter(pk__in=[card.pk for card in cards]).update(forgotten=True),
            )


FEATURE = Calculators()
