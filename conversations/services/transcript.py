"""Reading history a page at a time, at a cost that does not grow with its length."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter

from django.db.models import Exists, OuterRef

from conversations.memory import QuestionTooLong
from conversations.models import Conversation, Message, ModelStatus, Receipt
from conversations.replies.prompts import budget_for, situation_for
from conversations.services.chat import last_turn

TURNS_PER_PAGE = 10


@dataclass(frozen=True)
class StoredTurn:
    """A question and its replies, with every version that they have had."""

    number: int
    versions: list[Message]

    @property
    def current(self) -> list[Message]:
        return [message for message in self.versions if not message.replaced_at]

    @property
    def replaced(self) -> list[Message]:
        return [message for message in self.versions if message.replaced_at]

    @property
    def revision(self) -> int:
        """Rises with every change, so a page can tell a late answer from a newer one."""
        return sum(message.revision + 1 for message in self.versions)


@dataclass(frozen=True)
class Page:
    turns: list[StoredTurn]
    has_earlier: bool = False
    has_later: bool = False


def turns(conversation: Conversation, numbers: Iterable[int]) -> list[StoredTurn]:
    messages = conversation.messages.filter(turn__in=numbers).annotate(
        has_receipt=Exists(Receipt.objects.filter(reply=OuterRef("pk")))
    )
    return [StoredTurn(n, list(group)) for n, group in groupby(messages, attrgetter("turn"))]


def newest(conversation: Conversation) -> Page:
    return before(conversation, last_turn(conversation) + 1)


def before(conversation: Conversation, turn: int) -> Page:
    numbers, more = _page_of_numbers(conversation, "-turn", turn__lt=turn)
    return Page(turns(conversation, numbers), has_earlier=more)


def after(conversation: Conversation, turn: int) -> Page:
    numbers, more = _page_of_numbers(conversation, "turn", turn__gt=turn)
    return Page(turns(conversation, numbers), has_later=more)


def around(conversation: Conversation, turn: int) -> Page:
    earlier, later = before(conversation, turn + 1), after(conversation, turn)
    return Page(earlier.turns + later.turns, earlier.has_earlier, later.has_later)


def window_start(conversation: Conversation) -> int:
    """The oldest turn that would be sent with the next message, if that were a short one."""
    next_turn = last_turn(conversation) + 1
    budget = budget_for(ModelStatus.of(conversation.assistant.wanted_model).context_tokens)
    try:
        prompt = conversation.policy.build(situation_for(conversation, next_turn, "", budget))
    except QuestionTooLong:
        return next_turn
    return prompt.turns[0].number if prompt.turns else next_turn


def _page_of_numbers(
    conversation: Conversation, order: str, **bound: int
) -> tuple[list[int], bool]:
    numbers = conversation.messages.filter(**bound).order_by(order).values_list("turn", flat=True)
    found = list(numbers.distinct()[: TURNS_PER_PAGE + 1])
    return found[:TURNS_PER_PAGE], len(found) > TURNS_PER_PAGE
