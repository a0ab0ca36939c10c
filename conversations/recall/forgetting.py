"""Removing what was derived from messages. Call these in a transaction.

A background job saves its result under the conversation's lock, after checking its sources.
Taking that lock here means that a result is either saved in time to be removed, or never saved.
"""

from collections.abc import Iterable
from typing import Any

from django.db.models import F, Model

from conversations.memory.filing import numbers
from conversations.models import (
    Calculation,
    Claim,
    Conversation,
    Fact,
    Message,
    Passage,
    Receipt,
    Summary,
)
from conversations.models.fact import FactQuerySet
from conversations.models.message import MessageQuerySet
from conversations.recall import titles
from conversations.recall.repeats import Repeats

ROWS_PER_QUERY = 500


def lock(conversation: Conversation) -> bool:
    """False if it has been deleted."""
    row = Conversation.objects.filter(pk=conversation.pk)
    return bool(row.select_for_update(no_key=True).values("pk"))


def turn_of(message: Message) -> MessageQuerySet:
    """A question and its replies, in all their versions."""
    return Message.objects.filter(conversation=message.conversation_id, turn=message.turn)


def drop_summaries(message: Message) -> None:
    """Each summary is made from the one before, so all from this turn on may hold its words."""
    covering = Summary.objects.filter(through_turn__gte=message.turn)
    covering.filter(conversation=message.conversation_id).delete()


def drop_copies(message: Message) -> None:
    """The receipts of later turns hold a copy of the open cards, which may have come from it."""
    later = Receipt.objects.filter(reply__conversation=message.conversation_id)
    later.filter(reply__turn__gte=message.turn).exclude(open_work="").update(open_work="")


def drop_drafts(messages: MessageQuerySet) -> None:
    """The draft claims that these replies filled in. A submitted claim stays."""
    Claim.objects.drafts().filter(filled_by__in=messages).delete()


def drop_replaced(message: Message) -> None:
    """Take the edited and regenerated versions in a message's turn out of memory."""
    replaced = turn_of(message).exclude(replaced_at=None)
    Fact.objects.filter(source__in=replaced).delete()
    Passage.objects.filter(message__in=replaced).delete()
    drop_summaries(message)


def forget_facts(facts: FactQuerySet) -> list[Message]:
    """Delete facts, and keep the turns that stated them from the model. Returns their sources."""
    sources = []
    for fact in facts.select_related("source__conversation"):
        if fact.source and lock(fact.source.conversation):
            mark_forgotten(turn_of(fact.source))
            drop_summaries(fact.source)
            drop_copies(fact.source)
            _stop_quoting(fact)
            titles.follow(fact.source.conversation)
            sources.append(fact.source)
    facts.delete()
    return sources


def lock_all(owner_id: int) -> None:
    list(Conversation.objects.filter(owner=owner_id).select_for_update(no_key=True).values("pk"))


def forget_repeats(repeats: Repeats) -> None:
    """Call `lock_all` before looking for them."""
    messages = repeats.messages
    for start in range(0, len(messages), ROWS_PER_QUERY):
        _keep_from_the_model(_rows(Message, messages[start : start + ROWS_PER_QUERY]))
    for first in {message.conversation_id: message for message in reversed(messages)}.values():
        drop_summaries(first)
        drop_copies(first)
        titles.follow(first.conversation)
    for conversation in repeats.titled:
        titles.renew(conversation)
    for summary in repeats.summaries:
        summary.conversation.summaries.filter(through_turn__gte=summary.through_turn).delete()
    worked_in = {card.conversation_id for card in repeats.cards}
    worked_in |= {draft.conversation_id for draft in repeats.drafts if draft.conversation_id}
    Receipt.objects.filter(reply__conversation__in=worked_in).update(open_work="")
    _rows(Calculation, repeats.cards).update(forgotten=True)
    _rows(Claim, repeats.drafts).drafts().delete()
    _rows(Fact, repeats.quoting).update(quote="")
    forget_facts(_rows(Fact, repeats.facts))


def forget_all(owner_id: int) -> None:
    conversations = Conversation.objects.filter(owner=owner_id)
    lock_all(owner_id)
    mark_forgotten(Message.objects.filter(conversation__in=conversations))
    Summary.objects.filter(conversation__in=conversations).delete()
    Receipt.objects.filter(reply__conversation__in=conversations).update(open_work="")
    Calculation.objects.filter(conversation__in=conversations).update(forgotten=True)
    Fact.objects.filter(owner=owner_id).delete()
    for conversation in conversations:
        titles.follow(conversation)


def _stop_quoting(fact: Fact) -> None:
    """Other facts from its message stay, but must not go on quoting this one."""
    others, figures = Fact.objects.filter(source=fact.source_id), numbers(fact.value)
    for words in filter(None, [fact.value, fact.quote]):
        others.filter(quote__icontains=words).update(quote="")
    quoting = [other.pk for other in others if figures & numbers(other.quote)]
    others.filter(pk__in=quoting).update(quote="")


def _rows(model: Any, rows: Iterable[Model]) -> Any:
    return model.objects.filter(pk__in=[row.pk for row in rows])


def mark_forgotten(messages: MessageQuerySet) -> None:
    _keep_from_the_model(messages)
    drop_drafts(messages)


def _keep_from_the_model(messages: MessageQuerySet) -> None:
    messages.update(forgotten=True, revision=F("revision") + 1)
    Passage.objects.filter(message__in=messages).delete()
