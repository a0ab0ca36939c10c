"""Working out what a file adds to what a user has: nothing twice. This only reads.

An imported conversation's id is derived from its owner and its source: the `sessionId` in the file,
or else all that it says. So it is found again with no record of imports, and if it has grown since,
by the id of its beginning.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from uuid import NAMESPACE_OID, UUID, uuid4, uuid5

from django.contrib.auth.models import User
from django.utils import timezone

from conversations.memory import POLICIES
from conversations.models import Assistant, Conversation, Fact, Message
from conversations.models.message import UNFINISHED
from conversations.text import one_line
from conversations.transfer.entries import CardEntry
from conversations.transfer.errors import BadFile
from conversations.transfer.format import CARDS, Archive, ConversationEntry, FactEntry, MessageEntry
from conversations.transfer.merging import Changes, Shape, compare, in_turns, shape_of, switch
from conversations.transfer.parsing import Export
from conversations.transfer.products.chat import Chat


class Identities:
    """Gives out each id once, so that two equal entries of a file stay two conversations."""

    def __init__(self, user: User) -> None:
        self._namespace = uuid5(NAMESPACE_OID, f"import:{user.pk}")
        owned = Conversation.objects.owned_by(user).values_list("pk", flat=True)
        self._owned = {str(pk) for pk in owned}
        self._taken: set[str] = set()
        self._copies: Counter[str] = Counter()

    def known(self, entry: ConversationEntry) -> Iterator[str]:
        """The likeliest first."""
        for first_id in [*reversed(self._by_content(entry)), *self._by_session(entry)]:
            if (pk := self._next_copy(first_id)) in self._owned:
                yield pk
        if entry.session_id in self._owned and entry.session_id not in self._taken:
            yield entry.session_id

    def new(self, entry: ConversationEntry) -> str:
        for first_id in self._by_session(entry):
            if (pk := self._next_copy(first_id)) not in self._owned:
                return pk
        first_id = self._by_content(entry)[-1]
        while (pk := self._next_copy(first_id)) in self._owned:
            self._copies[first_id] += 1
        return pk

    def take(self, pk: str) -> None:
        self._taken.add(pk)

    def _next_copy(self, first_id: str) -> str:
        while True:
            copies = self._copies[first_id]
            pk = str(uuid5(UUID(first_id), str(copies))) if copies else first_id
            if pk not in self._taken:
                return pk
            self._copies[first_id] += 1

    def _by_session(self, entry: ConversationEntry) -> list[str]:
        if not entry.session_id:
            return []
        return [str(uuid5(self._namespace, f"{entry.assistant}\0{entry.session_id}"))]

    def _by_content(self, entry: ConversationEntry) -> list[str]:
        """The id that it would have had after each of its messages."""
        heading = f"{entry.assistant}\0{entry.session_id}\0{entry.title}\0{entry.created_at}"
        pk, ids = uuid5(self._namespace, heading), []
        for message in entry.messages:
            pk = uuid5(pk, f"{message.role}\0{message.created_at}\0{message.content}")
            ids.append(str(pk))
        return ids or [str(pk)]


@dataclass
class Arrival:
    """What one of a file's conversations brings."""

    holder: Conversation
    """Not yet saved. It is the new conversation, or holds what is new for a stored one."""
    messages: list[MessageEntry]
    cards: list[CardEntry]
    stored: UUID | None = None
    shape: Shape = (0, 0, 0, 0)
    changes: Changes = field(default_factory=Changes)


class Plan:
    def __init__(self, user: User, archive: Archive | Export) -> None:
        self.user = user
        self.begun_at = timezone.now()
        self._archive = archive
        self.remembers = True
        self.ids: list[str] = []
        """Of the file's conversations, in its order."""
        self.additions: list[Arrival] = []
        """The arrivals for stored conversations, without their text."""
        self.facts_by_hand: list[Fact] = []
        self.fact_ids = set(user.facts.values_list("pk", flat=True))

        self._identities = Identities(user)
        self._assistants = {each.slug.lower(): each for each in Assistant.objects.all()}
        forgotten = Message.objects.owned_by(user).filter(forgotten=True)
        self._forgotten = set(forgotten.values_list("created_at", "content"))
        self._known = set(user.facts.values_list("assistant", "subject", "value", "stated_at"))

    def arrivals(self) -> Iterator[Arrival | None]:
        """None for a conversation that brings nothing. The plan is whole once these are read."""
        archive, user = self._archive, self.user
        for n, entry in enumerate(archive.conversations):
            yield self._add(entry, self._assistant(entry.assistant, f"conversations[{n}]"))
        self.remembers = archive.remembers
        self.facts_by_hand = [
            Fact(owner=user, assistant=assistant, **fact.columns("assistant"))
            for n, fact in enumerate(archive.facts)
            if self._is_new(fact, (assistant := self._assistant(fact.assistant, f"facts[{n}]")).pk)
        ]

    def _assistant(self, slug: str, place: str) -> Assistant:
        if slug not in self._assistants:
            fault = f"There is no assistant {slug[:50]!r}. Choose one of: "
            raise BadFile(f"{place}.assistant", fault + ", ".join(self._assistants))
        return self._assistants[slug]

    def _add(self, entry: ConversationEntry, assistant: Assistant) -> Arrival | None:
        messages = in_turns(entry)
        arrival = Arrival(self._conversation(entry, assistant), messages, entry.cards())
        for pk in self._identities.known(entry):
            if _fit(arrival, pk, entry.elsewhere if isinstance(entry, Chat) else frozenset()):
                break
        else:
            pk = self._identities.new(entry)
            arrival.holder.pk = UUID(pk)
            arrival.cards = _new_cards(arrival.cards, stored=None)
        self._identities.take(pk)
        self.ids.append(pk)

        date, messages = arrival.holder.created_at, []
        for message in arrival.messages:
            date = message.created_at or date
            messages.append(self._as_stored(message, date, arrival.holder))
        arrival.messages = messages
        if arrival.stored:
            if not (messages or arrival.cards or arrival.changes.retires):
                return None
            changes = replace(arrival.changes, new=[])
            self.additions.append(replace(arrival, messages=[], cards=[], changes=changes))
        return arrival

    def _conversation(self, entry: ConversationEntry, assistant: Assistant) -> Conversation:
        dates = [message.created_at for message in entry.messages if message.created_at]
        created_at = entry.created_at or min(dates, default=timezone.now())
        opening = entry.messages[0].content if entry.messages else ""
        policy = entry.memory or POLICIES[assistant.default_memory].model_validate({})
        return Conversation(
            pk=uuid4(),
            owner_id=self.user.pk,
            assistant_id=assistant.pk,
            title=entry.title or one_line(opening, Conversation.AUTOMATIC_TITLE_LENGTH),
            memory=policy.to_json(),
            model=entry.model,
            temporary=entry.temporary,
            pinned=entry.pinned,
            archived=entry.archived,
            created_at=created_at,
            last_active_at=entry.last_active_at or max(dates, default=created_at),
        )

    def _as_stored(self, entry: MessageEntry, date: datetime, holder: Conversation) -> MessageEntry:
        """A copy, since another attempt may need the file as it was."""
        is_forgotten = (date, entry.content) in self._forgotten
        facts = (fact for fact in entry.facts if self._is_new(fact, holder.assistant_id))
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

    def _is_new(self, fact: FactEntry, assistant_id: int) -> bool:
        return (assistant_id, fact.subject, fact.value, fact.stated_at) not in self._known


def _fit(arrival: Arrival, pk: str, elsewhere: frozenset[str]) -> bool:
    """Narrow an arrival to what a stored conversation lacks. False if they went different ways."""
    conversation = Conversation.objects.filter(pk=pk).first()
    if conversation is None:
        return False
    stored = list(conversation.messages.all())
    shape = shape_of(stored)
    as_an_edit = switch(arrival.messages, stored, elsewhere)
    changes = compare(arrival.messages, stored)
    if changes is None or changes.new:
        changes = as_an_edit or changes
    if changes is None:
        return False
    changes.skip_what_is_done(conversation)
    arrival.stored, arrival.shape, arrival.changes = conversation.pk, shape, changes
    arrival.messages = changes.new
    arrival.holder.created_at = conversation.created_at
    arrival.holder.temporary = conversation.temporary
    if not changes.new:
        arrival.holder.last_active_at = conversation.last_active_at
    arrival.cards = _new_cards(arrival.cards, conversation)
    return True


def _new_cards(cards: list[CardEntry], stored: Conversation | None) -> list[CardEntry]:
    """Those that a conversation lacks, as far as it has room for them."""
    new = []
    for kind in CARDS.values():
        if given := [card for card in cards if isinstance(card, kind)]:
            own = kind.table.objects.filter(conversation=stored).by_hand() if stored else []
            known = [row.created_at for row in own]
            lacking = [card for card in given if card.created_at not in known]
            new += lacking[: kind.table.MAX_BY_HAND - len(known)]
    return new
