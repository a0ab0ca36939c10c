"""Keeping a reply's figures as offsets and ids, and reading them back with what they point to."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

from django.db.models import QuerySet

from conversations.finance.figures import Kind
from conversations.models import Calculation, Claim, Fact, Message, Receipt
from conversations.replies.figures import evidence
from conversations.replies.figures.matching import (
    Pointer,
    SourceKind,
    judge,
    same_currency,
    same_value,
)
from conversations.replies.figures.mentions import (
    Mention,
    mentions,
    subject_of,
    topic_of,
    without_markup,
)

Source = Message | Fact | Calculation | Claim

MOST_JUDGED = 300


@dataclass(frozen=True)
class CheckedFigure:
    text: str
    start: int
    end: int
    source: Source | None = None
    contradicts: Calculation | None = None
    has_lapsed: bool = False
    """It had a source, which has since been changed, forgotten or deleted."""

    @property
    def kind(self) -> SourceKind | None:
        return SourceKind(self.source._meta.model_name or "") if self.source else None


def record(reply: Message) -> None:
    """Match the figures in a reply's final text, and store the outcome on it."""
    reply.figure_sources = []
    if said := mentions(reply.content):
        receipt = Receipt.objects.filter(reply=reply).first()
        known = evidence.gather(reply, receipt)
        for number, mention in enumerate(_as_answers(said, reply)):
            source, contradicts = judge(mention, known if number < MOST_JUDGED else [])
            # Without a receipt no model was asked, so no figure is the model's own.
            if source or receipt:
                place = [mention.figure.start, mention.figure.end]
                reply.figure_sources.append([*place, source, contradicts])
    Message.objects.filter(pk=reply.pk).update(figure_sources=reply.figure_sources)


def _as_answers(said: list[Mention], reply: Message) -> list[Mention]:
    """In a bare "It is 900", the figure is whatever the question asked for."""
    first = said[0]
    if len(said) > 1 or first.role or first.topic or first.figure.kind is not Kind.AMOUNT:
        return said
    turn = reply.conversation.messages.current().filter(turn=reply.turn, role=Message.Role.USER)
    question = turn.values_list("content", flat=True).first() or ""
    if mentions(question):
        return said
    return [replace(first, role=subject_of(question), topic=topic_of(question))]


def attach(messages: Iterable[Message], owner_id: int) -> None:
    """Give each message its `figures`, with at most one query for each kind of source."""
    messages = list(messages)
    wanted = defaultdict(set)
    for message in messages:
        for _, _, *pointers in message.figure_sources or []:
            for kind, pk in filter(None, pointers):
                wanted[kind].add(pk)
    sources = {
        Pointer(kind, source.pk): source
        for kind, rows in _standing(owner_id).items()
        if wanted[kind]
        for source in rows.filter(pk__in=wanted[kind])
    }
    for message in messages:
        message.figures = _figures(message, sources)


def _standing(owner_id: int) -> dict[SourceKind, QuerySet]:
    """All that a user's figures may still link to."""
    messages = Message.objects.filter(conversation__owner=owner_id)
    cards = Calculation.objects.filter(conversation__owner=owner_id)
    return {
        SourceKind.MESSAGE: messages.current().sendable(),
        SourceKind.FACT: Fact.objects.filter(owner=owner_id).current(),
        SourceKind.CALCULATION: cards.in_view().select_related("call"),
        SourceKind.CLAIM: Claim.objects.filter(owner=owner_id),
    }


def _figures(message: Message, sources: dict[Pointer, Source]) -> list[CheckedFigure]:
    if message.role == Message.Role.USER or message.is_unfinished:
        return []
    if message.figure_sources is None:
        found = [mention.figure for mention in mentions(message.content)]
        return [CheckedFigure(figure.text, figure.start, figure.end) for figure in found]
    figures = []
    for start, end, pointer, against in message.figure_sources:
        text = without_markup(message.content[start:end])
        source, card = (each and sources.get(Pointer(*each)) for each in (pointer, against))
        if not _is_unchanged(source, message, text):
            source = None
        if not (isinstance(card, Calculation) and _is_unchanged(card, message, text)):
            card = None
        figures.append(CheckedFigure(text, start, end, source, card, bool(pointer and not source)))
    return figures


def _is_unchanged(source: Source | None, reply: Message, text: str) -> bool:
    """Cards and claims can be edited after a reply has quoted them."""
    if isinstance(source, Calculation):
        return not source.edited_at or source.edited_at <= reply.created_at
    if isinstance(source, Claim):
        return any(
            same_value(said, amount.figure) and same_currency(said.figure, amount.figure)
            for said in mentions(text)
            for amount in evidence.of_claim(source)
        )
    return True
