"""Answers as the sources of a reply's figures."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from uuid import UUID

from django.db.models import QuerySet

from conversations.models import Message
from conversations.replies.figures.cues import Role
from conversations.replies.figures.matching import Known, Pointer
from conversations.replies.figures.mentions import mentions
from conversations.replies.figures.sources import Source

from .models import LedgerAnswer

TURNS_BACK = 2


class LedgerAnswers(Source):
    kind, label = "ledger", "From your statements"

    def standing(self, owner_id: int) -> QuerySet:
        cards = LedgerAnswer.objects.filter(conversation__owner=owner_id)
        return cards.in_view().select_related("call")

    def text_of(self, row: LedgerAnswer) -> str:
        return "\n".join(row.as_given.lines)

    def place(self, row: LedgerAnswer) -> tuple[UUID | None, int | None]:
        return row.conversation_id, row.call.reply_id if row.call else None

    def known(self, reply: Message, stated: Sequence[Known]) -> Iterator[Known]:
        cards = self.standing(reply.conversation.owner_id).filter(
            conversation=reply.conversation,
            call__reply__turn__range=(reply.turn - TURNS_BACK, reply.turn),
        )
        for card in cards.order_by("-pk"):
            source, is_own = Pointer(self.kind, card.pk), card.call.reply_id == reply.pk
            for mention in mentions(self.text_of(card)):
                # A merchant's name says nothing of a figure's role, as a calculator's label does.
                plain = replace(mention, role=Role.NONE, topic=frozenset(), clause=None)
                yield Known(plain, source, is_of_this_turn=is_own, is_on_a_card=True)
