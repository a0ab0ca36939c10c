"""Reading history a page at a time, at a cost that does not grow with its length."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from itertools import groupby
from operator import attrgetter

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, Prefetch, prefetch_related_objects
from django.utils import timezone

from conversations import seam
from conversations.models import (
    Assistant,
    Conversation,
    Fact,
    Message,
    Profile,
    PromptRecord,
    ToolCall,
)
from conversations.replies import figures

TURNS_PER_PAGE = 10
FACTS_AWAITED_FOR = timedelta(minutes=10)


@dataclass(frozen=True)
class Stepper:
    versions: list[Message]
    number: int
    """Of the current one, from 1."""

    @property
    def previous(self) -> Message | None:
        return self.versions[self.number - 2] if self.number > 1 else None

    @property
    def next(self) -> Message | None:
        return self.versions[self.number] if self.number < len(self.versions) else None


@dataclass(frozen=True)
class StoredTurn:
    """A question and its replies. `versions` has all with its number, on any branch."""

    number: int
    versions: list[Message]

    @property
    def current(self) -> list[Message]:
        return [message for message in self.versions if not message.replaced_at]

    @property
    def replaced(self) -> list[Message]:
        return [message for message in self.versions if message.replaced_at]

    @property
    def in_view(self) -> list[Message]:
        """Oldest first, which after an import is not the order of their ids."""
        messages = (message for message in self.versions if not message.set_aside_at)
        return sorted(messages, key=attrgetter("created_at"))

    @cached_property
    def steppers(self) -> dict[str, Stepper]:
        """By role, where there is more than one version."""
        found = {}
        for message in self.current:
            if len(alike := [each for each in self.in_view if each.role == message.role]) > 1:
                found[message.role] = Stepper(alike, alike.index(message) + 1)
        return found

    @property
    def question(self) -> Message | None:
        return next((each for each in self.current if each.role == Message.Role.USER), None)

    @property
    def is_unanswered(self) -> bool:
        return self.current == [self.question]

    @property
    def failed_attempt(self) -> Message | None:
        """A Regenerate that failed, and so left the reply before it current."""
        last = self.in_view[-1]
        return last if last.replaced_at and last.status == Message.Status.FAILED else None

    @property
    def facts(self) -> list[Fact]:
        return (
            list(self.question.facts.all())
            if self.question and self.question.read_for_facts
            else []
        )

    @property
    def is_forgotten(self) -> bool:
        return any(message.forgotten for message in self.current)

    @property
    def awaits_facts(self) -> bool:
        """It has just been answered, and its question is yet to be read for facts."""
        question, last = self.question, self.in_view[-1]
        if question is None or question.read_for_facts or question.forgotten or last.is_unfinished:
            return False
        return question.recallable and timezone.now() - last.created_at < FACTS_AWAITED_FOR

    @property
    def revision(self) -> int:
        """Rises with every change, so a page can tell a late answer from a newer one."""
        return sum(message.revision + 1 for message in self.versions)


@dataclass(frozen=True)
class Page:
    turns: list[StoredTurn]
    has_earlier: bool = False
    has_later: bool = False
    centre: StoredTurn | None = None
    """The nearest to the turn that it was asked around."""


def turns(conversation: Conversation, numbers: Iterable[int]) -> list[StoredTurn]:
    messages = conversation.messages.filter(turn__in=numbers).annotate(
        has_record=Exists(PromptRecord.objects.filter(reply=OuterRef("pk"))),
        has_calls=Exists(ToolCall.objects.filter(reply=OuterRef("pk"))),
    )
    # Only where there can be any, which spares each poll of a reply a query.
    shown = [message for message in messages if not message.replaced_at]
    prefetch_related_objects([message for message in shown if message.read_for_facts], "facts")
    calls = Prefetch("tool_calls", ToolCall.objects.select_related(*seam.cards()))
    prefetch_related_objects([message for message in shown if message.has_calls], calls)
    figures.attach(shown, conversation.owner_id)
    found = (StoredTurn(n, list(group)) for n, group in groupby(messages, attrgetter("turn")))
    return [turn for turn in found if turn.current]


def newest(conversation: Conversation) -> Page:
    numbers, more = _page_of_numbers(conversation, "-turn")
    return Page(turns(conversation, numbers), has_earlier=more)


def before(conversation: Conversation, turn: int) -> Page:
    numbers, more = _page_of_numbers(conversation, "-turn", turn__lt=turn)
    return Page(turns(conversation, numbers), has_earlier=more)


def after(conversation: Conversation, turn: int) -> Page:
    numbers, more = _page_of_numbers(conversation, "turn", turn__gt=turn)
    return Page(turns(conversation, numbers), has_later=more)


def around(conversation: Conversation, turn: int) -> Page:
    earlier, later = before(conversation, turn + 1), after(conversation, turn)
    centre = next(iter(earlier.turns[-1:] + later.turns), None)
    return Page(earlier.turns + later.turns, earlier.has_earlier, later.has_later, centre)


def last_discussed(user: User, assistant: Assistant) -> Conversation | None:
    """What to greet a user with. Not one that is partly forgotten, as its title may quote that."""
    if not Profile.of(user.pk).remembers:
        return None
    messages = Message.objects.filter(conversation=OuterRef("pk"))
    lasting = Conversation.objects.owned_by(user).filter(assistant=assistant, temporary=False)
    return lasting.filter(
        Exists(messages.memorable()), ~Exists(messages.filter(forgotten=True))
    ).first()


def _page_of_numbers(
    conversation: Conversation, order: str, **bound: int
) -> tuple[list[int], bool]:
    messages = conversation.messages.current().filter(**bound)
    numbers = messages.order_by(order).values_list("turn", flat=True)
    found = list(numbers.distinct()[: TURNS_PER_PAGE + 1])
    return found[:TURNS_PER_PAGE], len(found) > TURNS_PER_PAGE
