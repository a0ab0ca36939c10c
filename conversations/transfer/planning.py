"""Working out what a file adds to what a user has: nothing twice. This only reads."""

from dataclasses import dataclass, field
from datetime import datetime
from uuid import UUID, uuid4

from django.contrib.auth.models import User
from django.utils import timezone

from conversations.memory import POLICIES
from conversations.models import Assistant, Calculation, Conversation, Fact, Message
from conversations.models.message import UNFINISHED
from conversations.text import one_line
from conversations.transfer.format import (
    Archive,
    BadFile,
    CalculationEntry,
    ConversationEntry,
    FactEntry,
    MessageEntry,
)
from conversations.transfer.identity import Identities
from conversations.transfer.merging import Changes, Shape, compare, in_turns, shape_of


@dataclass
class Arrival:
    """What one of a file's conversations brings."""

    holder: Conversation
    """Not yet saved. It is the new conversation, or holds what is new for a stored one."""
    messages: list[MessageEntry]
    cards: list[CalculationEntry]
    stored: UUID | None = None
    shape: Shape = (0, 0, 0, 0)
    changes: Changes = field(default_factory=Changes)


class Plan:
    def __init__(self, user: User, archive: Archive) -> None:
        self.user = user
        self.begun_at = timezone.now()
        self.remembers = archive.remembers
        self.ids: list[str] = []
        """Of the file's conversations, in its order."""
        self.arrivals: list[Arrival] = []
        self.fact_ids = set(user.facts.values_list("pk", flat=True))

        self._identities = Identities(user)
        self._assistants = {each.slug.lower(): each for each in Assistant.objects.all()}
        forgotten = Message.objects.owned_by(user).filter(forgotten=True)
        self._forgotten = set(forgotten.values_list("created_at", "content"))
        self._known = set(user.facts.values_list("assistant", "subject", "value", "stated_at"))

        for n, entry in enumerate(archive.conversations):
            self._add(entry, self._assistant(entry.assistant, f"conversations[{n}]"))
        self.facts_by_hand = [
            Fact(owner=user, assistant=assistant, **fact.columns("assistant"))
            for n, fact in enumerate(archive.facts)
            if self._is_new(fact, assistant := self._assistant(fact.assistant, f"facts[{n}]"))
        ]

    def _assistant(self, slug: str, place: str) -> Assistant:
        if slug not in self._assistants:
            fault = f"There is no assistant {slug[:50]!r}. Choose one of: "
            raise BadFile(f"{place}.assistant", fault + ", ".join(self._assistants))
        return self._assistants[slug]

    def _add(self, entry: ConversationEntry, assistant: Assistant) -> None:
        messages = in_turns(entry)
        arrival = Arrival(self._conversation(entry, assistant), messages, list(entry.calculations))
        for pk in self._identities.known(entry):
            if _fit(arrival, pk):
                break
        else:
            pk = self._identities.new(entry)
            arrival.holder.pk = UUID(pk)
            del arrival.cards[Calculation.MAX_BY_HAND :]
        self._identities.take(pk)
        self.ids.append(pk)

        date, messages = arrival.holder.created_at, []
        for message in arrival.messages:
            date = message.created_at or date
            messages.append(self._as_stored(message, date, arrival.holder))
        arrival.messages = messages
        if not arrival.stored or messages or arrival.cards or arrival.changes.retires:
            self.arrivals.append(arrival)

    def _conversation(self, entry: ConversationEntry, assistant: Assistant) -> Conversation:
        dates = [message.created_at for message in entry.messages if message.created_at]
        created_at = entry.created_at or min(dates, default=timezone.now())
        opening = entry.messages[0].content if entry.messages else ""
        policy = entry.memory or POLICIES[assistant.default_memory].model_validate({})
        return Conversation(
            pk=uuid4(),
            owner=self.user,
            assistant=assistant,
            title=entry.title or one_line(opening, Conversation.AUTOMATIC_TITLE_LENGTH),
            memory=policy.to_json(),
            temporary=entry.temporary,
            created_at=created_at,
            last_active_at=entry.last_active_at or max(dates, default=created_at),
        )

    def _as_stored(self, entry: MessageEntry, date: datetime, holder: Conversation) -> MessageEntry:
        """A copy, since another attempt may need the file as it was."""
        is_forgotten = (date, entry.content) in self._forgotten
        facts = (fact for fact in entry.facts if self._is_new(fact, holder.assistant))
        return entry.model_copy(
            update={
                "created_at": date,
                "recallable": entry.recallable and not holder.temporary,
                "status": Message.Status.STOPPED if entry.status in UNFINISHED else entry.status,
                "forgotten": entry.forgotten or is_forgotten,
                "facts": () if is_forgotten else tuple(facts),
                "calls": entry.calls if entry.role == Message.Role.ASSISTANT else (),
            }
        )

    def _is_new(self, fact: FactEntry, assistant: Assistant) -> bool:
        return (assistant.pk, fact.subject, fact.value, fact.stated_at) not in self._known


def _fit(arrival: Arrival, pk: str) -> bool:
    """Narrow an arrival to what a stored conversation lacks. False if they went different ways."""
    conversation = Conversation.objects.filter(pk=pk).first()
    if conversation is None:
        return False
    stored = list(conversation.messages.all())
    shape = shape_of(stored)
    changes = compare(arrival.messages, stored)
    if changes is None:
        return False
    changes.skip_what_is_done(conversation)
    arrival.stored, arrival.shape, arrival.changes = conversation.pk, shape, changes
    arrival.messages = changes.new
    arrival.holder.created_at = conversation.created_at
    arrival.holder.temporary = conversation.temporary
    if arrival.cards:
        known = list(conversation.calculations.by_hand().values_list("created_at", flat=True))
        new = [card for card in arrival.cards if card.created_at not in known]
        arrival.cards = new[: Calculation.MAX_BY_HAND - len(known)]
    return True
