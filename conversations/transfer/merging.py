"""Placing a file's messages in turns, and comparing them with what is stored."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import dropwhile
from operator import attrgetter
from uuid import UUID

from django.db.models import Count, Max, Q

from conversations.erasure import derived, shelving
from conversations.models import Conversation, Fact, Message
from conversations.transfer.format import ConversationEntry, MessageEntry, ReplacedEntry

Shape = tuple[int, int, int, int]
"""Enough to tell that a conversation's messages have changed since they were compared."""

ROWS_PER_QUERY = 500


@dataclass
class Changes:
    new: list[MessageEntry] = field(default_factory=list)
    replaced: list[Message] = field(default_factory=list)
    forgotten: dict[Message, set[str]] = field(default_factory=dict)
    """Each with the subjects of the facts that it still states."""
    left: list[Message] = field(default_factory=list)
    """A branch that gives way to the new messages."""

    @property
    def retires(self) -> int:
        return len({*self.replaced, *self.forgotten, *self.left})

    def skip_what_is_done(self, conversation: Conversation) -> None:
        if self.forgotten:
            losing = {fact.source for fact in self._unwanted(conversation)}
            self.forgotten = {
                message: subjects
                for message, subjects in self.forgotten.items()
                if not message.forgotten or message in losing
            }

    def retire(self, conversation: Conversation) -> None:
        """Replace and forget here what has been replaced and forgotten where the file was made."""
        if self.left:
            derived.take_back(shelving.put_away(self.left[0]))
        for message in self.replaced:
            message.save(update_fields=["replaced_at", "set_aside_at"])
            derived.drop_replaced(message)
        if self.forgotten:
            _forget(list(self.forgotten))
            unwanted = [fact.pk for fact in self._unwanted(conversation)]
            derived.forget_facts(Fact.objects.filter(pk__in=unwanted))

    def _unwanted(self, conversation: Conversation) -> list[Fact]:
        stated = Fact.objects.filter(source__conversation=conversation).select_related("source")
        return [
            fact
            for fact in stated
            if fact.source in self.forgotten and fact.subject not in self.forgotten[fact.source]
        ]


def _forget(messages: list[Message]) -> None:
    for start in range(0, len(messages), ROWS_PER_QUERY):
        ids = [message.pk for message in messages[start : start + ROWS_PER_QUERY]]
        derived.mark_forgotten(Message.objects.filter(pk__in=ids))
    first = min(messages, key=attrgetter("turn"))
    derived.drop_summaries(first)
    derived.drop_copies(first)


def shape_of(messages: list[Message]) -> Shape:
    return (
        len(messages),
        max((message.pk for message in messages), default=0),
        sum(bool(message.replaced_at) for message in messages),
        sum(message.forgotten for message in messages),
    )


def shapes_now(ids: list[UUID]) -> dict[UUID, Shape]:
    """As `shape_of`, counted by the database."""
    counted = (
        Conversation.objects.filter(pk__in=ids)
        .order_by()
        .values("pk")
        .annotate(
            count=Count("messages"),
            newest=Max("messages__pk", default=0),
            replaced=Count("messages__replaced_at"),
            forgotten=Count("messages", filter=Q(messages__forgotten=True)),
        )
    )
    return {
        row["pk"]: (row["count"], row["newest"], row["replaced"], row["forgotten"])
        for row in counted
    }


def in_turns(entry: ConversationEntry) -> list[MessageEntry]:
    """Every version, in order. A message keeps its turn unless that would put it out of order."""
    turn, awaits_reply = 0, False
    for message in entry.messages:
        answers = awaits_reply and message.role == Message.Role.ASSISTANT
        message.turn = turn = max(message.turn, turn if answers else turn + 1)
        awaits_reply = message.role == Message.Role.USER
    return sorted([*entry.replaced, *entry.messages], key=_place)


def compare(entries: list[MessageEntry], stored: Iterable[Message]) -> Changes | None:
    """What the entries bring to a stored conversation. None if the two went different ways."""
    places = defaultdict(list)
    for message in stored:
        places[_place(message)].append(message)
    end = max(places, default=(0, False))
    changes, shows_another = Changes(), False
    for entry in entries:
        place = _place(entry)
        if place < end and place not in places:
            continue  # The user has deleted it since.
        unmatched = places.get(place, [])
        if twin := next((message for message in unmatched if _holds(message, entry)), None):
            unmatched.remove(twin)
            if not isinstance(entry, ReplacedEntry):
                shows_another |= bool(twin.replaced_at)
            elif not twin.replaced_at or (entry.set_aside_at and not twin.set_aside_at):
                twin.replaced_at = entry.replaced_at
                twin.set_aside_at = entry.set_aside_at
                changes.replaced.append(twin)
            if entry.forgotten:
                changes.forgotten[twin] = {fact.subject for fact in entry.facts}
            continue
        rival = next((message for message in unmatched if not message.replaced_at), None)
        if rival and not isinstance(entry, ReplacedEntry):
            if not _is_start_of(rival, entry):
                return None
            rival.replaced_at = entry.created_at
            changes.replaced.append(rival)
        changes.new.append(entry)
    if shows_another:  # The file has a version in view that is out of view here. Ours stays.
        if any(not isinstance(entry, ReplacedEntry) for entry in changes.new):
            return None
        changes.replaced = []
    return changes


def switch(
    entries: list[MessageEntry], stored: list[Message], elsewhere: frozenset[str]
) -> Changes | None:
    """As an edit, if the user has since left the stored branch there and did not go on here."""
    current = [message for message in stored if not message.replaced_at]
    by_place = {_place(entry): entry for entry in entries}

    def is_shared(message: Message) -> bool:
        entry = by_place.get(_place(message))
        return entry is not None and _holds(message, entry)

    left = list(dropwhile(is_shared, current))
    if not left or any(message.content not in elsewhere for message in left):
        return None
    return Changes([entry for entry in entries if _place(entry) >= _place(left[0])], left=left)


def _place(message: Message | MessageEntry) -> tuple[int, bool]:
    return message.turn, message.role == Message.Role.ASSISTANT


def _holds(message: Message, entry: MessageEntry) -> bool:
    same = message.content == entry.content and entry.created_at in (None, message.created_at)
    return same or _is_start_of(entry, message)


def _is_start_of(part: Message | MessageEntry, whole: Message | MessageEntry) -> bool:
    """True of a reply that was exported while it was being written."""
    return (
        part.status != Message.Status.DONE
        and part.created_at == whole.created_at
        and whole.content.startswith(part.content)
    )
