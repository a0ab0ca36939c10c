"""Checking a finished reply, and reading its figures back with their sources as they stand.

Only offsets and ids are kept, so forgetting leaves no copy here.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from uuid import UUID

from django.db.models import Model

from conversations.finance.figures import Kind
from conversations.memory.notes import Quotation
from conversations.models import Message, PromptRecord
from conversations.replies.figures import evidence
from conversations.replies.figures.citing import cited
from conversations.replies.figures.matching import Known, Pointer, judge
from conversations.replies.figures.mentions import (
    Mention,
    around,
    mentions,
    subject_of,
    topic_of,
    without_markup,
)
from conversations.replies.figures.sources import Quoted, Source, by_kind, quotations

MOST_JUDGED = 200


def record(reply: Message, recalled: Sequence[int] = ()) -> None:
    """Store each figure as its start, its end, its source and the card that it contradicts.

    A passage that the whole reply cites is stored as a figure of no length.
    """
    reply.figure_sources = []
    sent: PromptRecord | None = getattr(reply, "receipt", None)
    quoted = list(quotations(sent)) if sent else []
    linked = set()
    if said := mentions(reply.content):
        known = evidence.gather(reply, sent, recalled, quoted)
        for number, mention in enumerate(_as_answers(said, reply)):
            source, contradicts = judge(mention, known if number < MOST_JUDGED else [])
            place = [mention.figure.start, mention.figure.end]
            # Without a record no model was asked, so no figure is the model's own.
            if source or sent:
                reply.figure_sources.append([*place, _stored(source), _stored(contradicts)])
            if source:
                linked.add(source.source)
    for each in cited(reply.content, quoted, linked):
        reply.figure_sources.append([0, 0, [each.kind, each.id, 0], None])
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


@dataclass(frozen=True)
class Citation:
    source: Source
    row: Model
    text: str
    conversation_id: UUID | None
    message_id: int | None
    at: int = 0
    """Where in the row's text the figure is."""

    @property
    def quote(self) -> str:
        return "".join(around(self.text, self.at, self.at)).strip()

    @property
    def address(self) -> str:
        return self.source.address(self.row)

    @property
    def passage(self) -> Quotation | None:
        return self.source.quotation(self.row) if isinstance(self.source, Quoted) else None

    @property
    def file_id(self) -> UUID | None:
        return self.source.file_id(self.row) if isinstance(self.source, Quoted) else None


@dataclass(frozen=True)
class CheckedFigure:
    text: str
    start: int
    end: int
    source: Citation | None = None
    contradicts: Citation | None = None
    is_models_own: bool = False
    """It matched nothing, rather than going unchecked or losing its source since."""


def attach(messages: Iterable[Message], owner_id: int) -> None:
    """Give each finished reply its `figures` and `citations`, with a query a kind of source."""
    replies = [m for m in messages if m.role == Message.Role.ASSISTANT and not m.is_unfinished]
    wanted = defaultdict(set)
    for reply in replies:
        for _, _, *pointers in reply.figure_sources or []:
            for kind, pk, _ in filter(None, pointers):
                wanted[kind].add(pk)
    citations = {
        Pointer(kind, row.pk): Citation(source, row, source.text_of(row), *source.place(row))
        for kind, source in by_kind().items()
        if kind in wanted
        for row in source.standing(owner_id).filter(pk__in=wanted[kind])
    }
    for reply in replies:
        figures = _figures(reply, citations)
        reply.figures = [figure for figure in figures if figure.end]
        whole = [figure.source for figure in figures if figure.source and not figure.end]
        reply.citations = whole


def _figures(reply: Message, citations: dict[Pointer, Citation]) -> list[CheckedFigure]:
    if reply.status != Message.Status.DONE:  # It ended before it could be checked.
        found = [mention.figure for mention in mentions(reply.content)]
        return [CheckedFigure(figure.text, figure.start, figure.end) for figure in found]

    def cite(pointer: list | None, text: str) -> Citation | None:
        citation = citations.get(Pointer(*pointer[:2])) if pointer else None
        if pointer and citation and citation.source.still_holds(citation.row, reply, text):
            return replace(citation, at=pointer[2])
        return None

    figures = []
    for start, end, source, card in reply.figure_sources or []:
        text = without_markup(reply.content[start:end])
        cited = cite(source, text), cite(card, text)
        figures.append(CheckedFigure(text, start, end, *cited, is_models_own=not source))
    return figures
