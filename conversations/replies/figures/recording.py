"""Checking a finished reply. Only offsets and ids are kept, so forgetting leaves no copy here."""

from collections.abc import Sequence
from dataclasses import replace

from conversations.finance.figures import Kind
from conversations.models import Message, Receipt
from conversations.replies.figures import evidence
from conversations.replies.figures.matching import Known, judge
from conversations.replies.figures.mentions import Mention, mentions, subject_of, topic_of

MOST_JUDGED = 200


def record(reply: Message, recalled: Sequence[int] = ()) -> None:
    """Store each figure as its start, its end, its source and the card that it contradicts."""
    reply.figure_sources = []
    if said := mentions(reply.content):
        receipt = Receipt.objects.filter(reply=reply).first()
        known = evidence.gather(reply, receipt, recalled)
        for number, mention in enumerate(_as_answers(said, reply)):
            source, contradicts = judge(mention, known if number < MOST_JUDGED else [])
            place = [mention.figure.start, mention.figure.end]
            # Without a receipt no model was asked, so no figure is the model's own.
            if source or receipt:
                reply.figure_sources.append([*place, _stored(source), _stored(contradicts)])
    Message.objects.filter(pk=reply.pk).update(figure_sources=reply.figure_sources)


def _stored(known: Known | None) -> list[str | int] | None:
    return [*known.source, known.mention.figure.start] if known else None


def _as_answers(said: list[Mention], reply: Message) -> list[Mention]:
    """In a bare "It is 900", the figure is whatever the question asked for."""
    first, *rest = said
    if first.topic:
        return said
    turn = reply.conversation.messages.current().filter(turn=reply.turn, role=Message.Role.USER)
    question = turn.values_list("content", flat=True).first() or ""
    if mentions(question):
        return said
    is_unnamed = first.figure.kind is Kind.AMOUNT and not first.role
    role = subject_of(question) if is_unnamed else first.role
    return [replace(first, role=role, topic=topic_of(question)), *rest]
