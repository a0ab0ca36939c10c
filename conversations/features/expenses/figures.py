"""Claims as the sources of a reply's figures."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from django.db.models import Q, QuerySet

from conversations.models import Message
from conversations.replies.figures.matching import Known, Pointer, same_currency, same_value
from conversations.replies.figures.mentions import mentions, topic_of
from conversations.replies.figures.sources import Source

from .models import Claim
from .wording import money_of


class Claims(Source):
    kind, label = "claim", "On the claim"

    def standing(self, owner_id: int) -> QuerySet:
        return Claim.objects.filter(owner=owner_id)

    def text_of(self, row: Claim) -> str:
        return money_of(row)

    def address(self, row: Claim) -> str:
        return f"{row.get_absolute_url()}#claim-{row.pk}"

    def still_holds(self, row: Claim, reply: Message, figure: str) -> bool:
        return any(
            same_value(said, amount.figure) and same_currency(said.figure, amount.figure)
            for said in mentions(figure)
            for amount in mentions(self.text_of(row))
        )

    def known(self, reply: Message, stated: Sequence[Known]) -> Iterator[Known]:
        """The draft, and the claims that the reply's tools looked up."""
        results = reply.tool_calls.filter(failed=False).values_list("result", flat=True)
        listed = re.findall(r"\bClaim (\d{1,9}) is ", "\n".join(results))
        claims = self.standing(reply.conversation.owner_id)
        for claim in claims.filter(Q(conversation=reply.conversation) | Q(pk__in=listed)):
            source = Pointer(self.kind, claim.pk)
            topic = topic_of(f"{claim.purpose} {claim.category} claim expense draft")
            for mention in mentions(self.text_of(claim)):
                plain = replace(mention, topic=topic, clause=None)
                yield Known(plain, source, is_of_this_turn=True)
