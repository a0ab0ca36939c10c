"""Cards as the sources of a reply's figures."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from uuid import UUID

from django.db.models import Q, QuerySet

from conversations.finance.figures import Kind
from conversations.models import Message
from conversations.replies.figures.cues import Role
from conversations.replies.figures.matching import Known, Pointer
from conversations.replies.figures.mentions import Mention, mentions
from conversations.replies.figures.sources import Source

from .models import Calculation

MOST_CARDS = 8


class Calculations(Source):
    kind, label = "calculation", "On the card"

    def standing(self, owner_id: int) -> QuerySet:
        cards = Calculation.objects.filter(conversation__owner=owner_id)
        return cards.in_view().select_related("call")

    def text_of(self, row: Calculation) -> str:
        """A line for each result, and a last one for the inputs."""
        result = row.calculator.calculate()
        return "\n".join([result.answer, *result.listed(), result.given])

    def place(self, row: Calculation) -> tuple[UUID | None, int | None]:
        return row.conversation_id, row.call.reply_id if row.call else None

    def still_holds(self, row: Calculation, reply: Message, figure: str) -> bool:
        return not row.edited_at or row.edited_at <= reply.created_at

    def known(self, reply: Message, stated: Sequence[Known]) -> Iterator[Known]:
        """The reply's own cards, then the others from the newest back."""
        earlier = Q(call=None) | Q(call__reply__turn__lte=reply.turn)
        cards = (
            Calculation.objects.filter(conversation=reply.conversation)
            .in_view()
            .filter(earlier)
            .select_related("call")
        )
        values = {known.mention.figure.readings for known in stated}
        corrected = values - {k.mention.figure.readings for k in stated if not k.is_outdated}
        kinds = set()
        for card in cards.order_by("-pk")[:MOST_CARDS]:
            source = Pointer(self.kind, card.pk)
            results, inputs = _read(self.text_of(card))
            given = {
                mention.figure.readings for mention in inputs if mention.figure.kind is Kind.AMOUNT
            }
            # A card has no currency but that of the amounts that it was given.
            signs = tuple(
                sign
                for known in stated
                if known.mention.figure.readings in given
                for sign in known.mention.figure.signs
            )
            is_own = card.call is not None and card.call.reply_id == reply.pk
            is_stale = any(mention.figure.readings in corrected for mention in inputs)
            is_outdated = not (is_own or card.edited_at) and (card.kind in kinds or is_stale)
            kinds.add(card.kind)
            for mention in [*results, *inputs]:
                signed = signs if mention.figure.kind is Kind.AMOUNT else ()
                plain = replace(mention, figure=replace(mention.figure, signs=signed), clause=None)
                yield Known(
                    plain, source, mention in inputs, is_own, is_outdated, is_on_a_card=True
                )


def _read(text: str) -> tuple[list[Mention], list[Mention]]:
    """A card's results and its inputs, as it shows them."""
    results, inputs = [], []
    for mention in mentions(text):
        if ":" in mention.sentence:  # A label is about every figure on its line.
            mention = replace(mention, topic=mention.context)
        if mention.figure.start > text.rfind("\n"):
            inputs.append(mention)
        elif mention.figure.kind is Kind.TERM:
            results.append(replace(mention, role=Role.TIME))
        elif mention.period and not mention.role:
            results.append(replace(mention, role=Role.PAYMENT))
        else:
            results.append(mention)
    return results, inputs
