from collections.abc import AsyncIterable, Iterator

from django.contrib.auth.models import User
from django.template.defaultfilters import pluralize

from conversations.erasure.repeats import Repeat, Search
from conversations.finance.standing import Standing
from conversations.models import Conversation, Message
from conversations.models.message import MessageQuerySet
from conversations.seam import Feature
from conversations.transfer.entries import CardText, Entry

from .asking.export import LedgerAnswerEntry, cards_as_text
from .asking.figures import LedgerAnswers
from .asking.models import LedgerAnswer
from .asking.tools import AskLedger
from .asking.wording import Wording
from .export import lists_of
from .money.export import PlanEntry
from .money.models import Plan
from .money.position import Position
from .reader import StatementReader


class Ledger(Feature):
    tools = [AskLedger]
    sources = [LedgerAnswers()]
    readers = [StatementReader()]
    urls = "conversations.features.ledger.urls"
    api = "conversations.features.ledger.api"
    slots = {
        **{name: f"ledger/answer.html#{name}" for name in ["head", "call"]},
        **{name: f"ledger/money/slots.html#{name}" for name in ["places", "home", "projection"]},
    }
    card = LedgerAnswerEntry

    def standing(self, owner_id: int, *, with_facts: bool) -> Standing:
        return Position(owner_id, with_facts=with_facts).standing

    def keeps_from_memory(self, turn: MessageQuerySet) -> bool:
        """Unless the user made a remark beside the question."""
        if not LedgerAnswer.objects.filter(call__reply__in=turn).exists():
            return False
        asked = turn.current().filter(role=Message.Role.USER)
        return not any(Wording(message.content).has_asides for message in asked)

    def as_text(self, conversation: Conversation) -> Iterator[CardText]:
        return cards_as_text(conversation)

    def export(self, user: User) -> dict[str, AsyncIterable[Entry]]:
        plans = user.plans.prefetch_related("accounts")
        return lists_of(user) | {"plans": (PlanEntry.of_plan(plan) async for plan in plans)}

    def repeats(self, search: Search) -> Iterator[Repeat]:
        owned = Plan.objects.filter(owner=search.owner, created_at__gte=search.since)
        ids = [p.pk for p in owned if search.holds(f"{p.name}\n{p.outcome}\n{p.given}")]
        if ids:
            yield Repeat(
                f"{len(ids)} saved plan{pluralize(ids, ' is,s are')} removed.",
                forget=owned.filter(pk__in=ids).delete,
            )


FEATURE = Ledger()
