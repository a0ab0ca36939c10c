"""Reading a reply's figures back, with their sources as those now stand."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from uuid import UUID

from conversations.models import Calculation, Claim, Fact, Message
from conversations.replies.figures.matching import same_currency, same_value
from conversations.replies.figures.mentions import around, mentions, without_markup
from conversations.replies.figures.sources import Pointer, Source, SourceKind, standing, text_of


@dataclass(frozen=True)
class Citation:
    kind: SourceKind
    row: Source
    text: str
    at: int = 0
    """Where in the source's text the figure is."""

    @property
    def id(self) -> int:
        return self.row.pk

    @property
    def quote(self) -> str:
        return "".join(around(self.text, self.at, self.at)).strip()

    @property
    def message_id(self) -> int | None:
        """The message that it was said in, or the reply that shows it."""
        match self.row:
            case Message():
                return self.row.pk
            case Fact():
                return self.row.source_id
            case Calculation() if self.row.call:
                return self.row.call.reply_id
        return None

    @property
    def conversation_id(self) -> UUID | None:
        holder = self.row.source if isinstance(self.row, Fact) else self.row
        return holder.conversation_id if holder else None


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
    """Give each finished reply its `figures`, with at most one query for each kind of source."""
    replies = [m for m in messages if m.role == Message.Role.ASSISTANT and not m.is_unfinished]
    wanted = defaultdict(set)
    for reply in replies:
        for _, _, *pointers in reply.figure_sources or []:
            for kind, pk, _ in filter(None, pointers):
                wanted[kind].add(pk)
    citations = {
        Pointer(kind, row.pk): Citation(kind, row, text_of(row))
        for kind, rows in (standing(owner_id) if wanted else {}).items()
        for row in rows.filter(pk__in=wanted[kind])
    }
    for reply in replies:
        reply.figures = _figures(reply, citations)


def _figures(reply: Message, citations: dict[Pointer, Citation]) -> list[CheckedFigure]:
    if reply.status != Message.Status.DONE:  # It ended before it could be checked.
        found = [mention.figure for mention in mentions(reply.content)]
        return [CheckedFigure(figure.text, figure.start, figure.end) for figure in found]

    def cite(pointer: list | None, text: str) -> Citation | None:
        if pointer and (citation := citations.get(Pointer(*pointer[:2]))):
            return replace(citation, at=pointer[2]) if _holds(citation, reply, text) else None
        return None

    figures = []
    for start, end, source, card in reply.figure_sources or []:
        text = without_markup(reply.content[start:end])
        cited = cite(source, text), cite(card, text)
        figures.append(CheckedFigure(text, start, end, *cited, is_models_own=not source))
    return figures


def _holds(citation: Citation, reply: Message, text: str) -> bool:
    """Cards and claims can be edited after a reply has quoted them."""
    if isinstance(citation.row, Calculation):
        return not citation.row.edited_at or citation.row.edited_at <= reply.created_at
    if isinstance(citation.row, Claim):
        return any(
            same_value(said, amount.figure) and same_currency(said.figure, amount.figure)
            for said in mentions(text)
            for amount in mentions(citation.text)
        )
    return True
