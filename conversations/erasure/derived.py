"""Removing what was derived from messages. Call these under the conversation's lock."""

from collections.abc import Iterable
from uuid import UUID

from django.db.models import F, Q
from django.utils import dateformat, timezone

from conversations import locks
from conversations.memory.reading.filing import numbers
from conversations.models import Conversation, Fact, Message, Passage, PromptRecord, Summary
from conversations.models.memory import FactQuerySet
from conversations.models.message import Absence, MessageQuerySet, turn_of
from conversations.seam import features
from conversations.text import one_line


def drop_summaries(message: Message) -> None:
    """Each summary is made from the one before, so all from this turn on may hold its words."""
    covering = Summary.objects.filter(through_turn__gte=message.turn)
    covering.filter(conversation=message.conversation_id).delete()
    drop_shelved_summaries(Message.objects.filter(conversation=message.conversation_id))


def drop_shelved_summaries(messages: MessageQuerySet) -> None:
    Absence.objects.filter(message__in=messages).exclude(summaries="").update(summaries="")


def drop_shelved_memories(messages: MessageQuerySet) -> None:
    Absence.objects.filter(message__in=messages).exclude(memories="").update(memories="")


def drop_copies(message: Message) -> None:
    """Prompt records hold a copy of the features' notes, which may have come from it."""
    drop_notes(message.conversation_id, message.turn)


def drop_notes(conversation_id: UUID, from_turn: int = 0) -> None:
    records = PromptRecord.objects.filter(reply__conversation=conversation_id)
    records.filter(reply__turn__gte=from_turn).exclude(feature_notes="").update(feature_notes="")


def take_back(messages: MessageQuerySet) -> None:
    for feature in features():
        feature.take_back(messages)


def mark_forgotten(messages: MessageQuerySet) -> None:
    keep_from_the_model(messages)
    for feature in features():
        feature.forget(messages)


def keep_from_the_model(messages: MessageQuerySet) -> None:
    messages.update(forgotten=True, revision=F("revision") + 1)
    Passage.objects.filter(message__in=messages).delete()
    drop_shelved_memories(messages)


def drop_replaced(message: Message) -> None:
    """Take the edited and regenerated versions in a message's turn out of memory."""
    turn = Message.objects.filter(conversation=message.conversation_id, turn=message.turn)
    replaced = turn.exclude(replaced_at=None)
    Fact.objects.filter(source__in=replaced).delete()
    Passage.objects.filter(message__in=replaced).delete()
    drop_summaries(message)


def forget_facts(facts: FactQuerySet) -> list[Message]:
    """Delete facts, and keep the turns that stated them from the model. Returns their sources."""
    sources = []
    for fact in facts.select_related("source__conversation"):
        if fact.source and locks.on_conversation(fact.source.conversation):
            mark_forgotten(turn_of(fact.source))
            drop_summaries(fact.source)
            drop_copies(fact.source)
            _stop_quoting(fact)
            follow_title(fact.source.conversation)
            sources.append(fact.source)
    facts.delete()
    return sources


def _stop_quoting(fact: Fact) -> None:
    """Other facts from its message stay, but must not go on quoting this one."""
    others, figures = Fact.objects.filter(source=fact.source_id), numbers(fact.value)
    for words in filter(None, [fact.value, fact.quote]):
        others.filter(quote__icontains=words).update(quote="")
    quoting = [other.pk for other in others if figures & numbers(other.quote)]
    others.filter(pk__in=quoting).update(quote="")


def follow_title(conversation: Conversation, deleted: Iterable[Message] = ()) -> None:
    """Replace a title that copies a question which has been edited, forgotten or deleted."""
    questions = conversation.messages.filter(role=Message.Role.USER)
    withdrawn = questions.filter(Q(forgotten=True) | Q(replaced_at__isnull=False)).only("content")
    copies = {_as_title(message) for message in (*deleted, *withdrawn)}
    stored = Conversation.objects.filter(pk=conversation.pk).values_list("title", flat=True)
    if stored.first() in copies:
        renew_title(conversation)


def renew_title(conversation: Conversation) -> None:
    questions = conversation.messages.current().filter(role=Message.Role.USER)
    if first := questions.sendable().first():
        conversation.title = _as_title(first)
    elif questions.exists():
        day = timezone.localdate(conversation.created_at)
        conversation.title = f"Conversation of {dateformat.format(day, 'j F Y')}"
    else:
        conversation.title = ""
    Conversation.objects.filter(pk=conversation.pk).update(title=conversation.title)


def _as_title(question: Message) -> str:
    return one_line(question.content, Conversation.AUTOMATIC_TITLE_LENGTH)
