"""Placing a file's messages in turns, and comparing them with what is stored."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import attrgetter

from conversations.models import Conversation, Fact, Message
from conversations.recall import forgetting
from conversations.transfer.format import ConversationEntry, MessageEntry, ReplacedEntry


@dataclass
class Changes:
    new: list[MessageEntry] = field(default_factory=list)
    replaced: list[Message] = field(default_factory=list)
    forgotten: dict[Message, set[str]] = field(default_factory=dict)
    """Each with the subjects of the facts that it still states."""

    def retire(self, conversation: Conversation) -> None:
        """Replace and forget here what has been replaced and forgotten where the file was made."""
        for message in self.replaced:
            message.save(update_fields=["replaced_at"])
            forgetting.drop_replaced(message)
        for message in self.forgotten:
            if not message.forgotten:
                _forget(message)
        if self.forgotten:
            stated = Fact.objects.filter(source__conversation=conversation).select_related("source")
            unwanted = [fact.pk for fact in stated if self._drops(fact)]
            forgetting.forget_facts(Fact.objects.filter(pk__in=unwanted))

    def _drops(self, fact: Fact) -> bool:
        return fact.source in self.forgotten and fact.subject not in self.forgotten[fact.source]


def _forget(message: Message) -> None:
    message.forgotten = True
    message.save(update_fields=["forgotten"])
    message.passages.all().delete()
    forgetting.drop_summaries(message)
    forgetting.drop_copies(message)
    forgetting.drop_drafts(Message.objects.filter(pk=message.pk))


def in_turns(entry: ConversationEntry) -> list[MessageEntry]:
    """Every version, in order. A message keeps its turn unless that would put it out of order."""
    turn, awaits_reply = 0, False
    for message in entry.messages:
        answers = awaits_reply and message.role == Message.Role.ASSISTANT
        message.turn = turn = max(message.turn, turn if answers else turn + 1)
        awaits_reply = message.role == Message.Role.USER
    return sorted([*entry.replaced, *entry.messages], key=attrgetter("turn"))


def compare(entries: list[MessageEntry], stored: Iterable[Message]) -> Changes | None:
    """What the entries bring to a stored conversation. None if the two went different ways."""
    places = defaultdict(list)
    for message in stored:
        places[_place(message)].append(message)
    end = max(places, default=(0, False))
    changes = Changes()
    for entry in entries:
        place = _place(entry)
        if place < end and place not in places:
            continue  # The user has deleted it since.
        unmatched = places.get(place, [])
        if twin := next((message for message in unmatched if _holds(message, entry)), None):
            unmatched.remove(twin)
            if isinstance(entry, ReplacedEntry) and not twin.replaced_at:
                twin.replaced_at = entry.replaced_at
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
    return changes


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
