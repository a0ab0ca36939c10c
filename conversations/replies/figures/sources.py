"""What a figure can come from: a user's message, a fact, or a row of a feature."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.urls import reverse

from conversations.memory.notes import Quotation
from conversations.models import Fact, Message, PromptRecord
from conversations.replies.figures.matching import Known
from conversations.seam import features


class Source(ABC):
    """One kind of row."""

    kind: str
    """Its name in the API, and in what replies store."""
    label: str

    @abstractmethod
    def standing(self, owner_id: int) -> QuerySet:
        """All that a user's figures may still link to."""

    @abstractmethod
    def text_of(self, row: Any) -> str: ...

    def address(self, row: Any) -> str:
        """With the id of the row's element, which may already be on the page."""
        conversation, message = self.place(row)
        route = "message" if message else "conversation"
        return reverse(route, args=[message or conversation], fragment=f"{self.kind}-{row.pk}")

    def known(self, reply: Message, stated: Sequence[Known]) -> Iterable[Known]:
        """The figures that a reply may draw on, beyond those that the user has `stated`."""
        return ()

    def still_holds(self, row: Any, reply: Message, figure: str) -> bool:
        """For a row that can be edited after a reply has quoted it."""
        return True

    def place(self, row: Any) -> tuple[UUID | None, int | None]:
        """Its conversation, and the message that it was said in or that shows it."""
        return row.conversation_id, None


class Quoted(Source):
    """The rows behind a feature's `recall`."""

    @abstractmethod
    def quotation(self, row: Any) -> Quotation: ...

    @abstractmethod
    def file_id(self, row: Any) -> UUID: ...

    def text_of(self, row: Any) -> str:
        return self.quotation(row).text


class Messages(Source):
    kind, label = "message", "You said"

    def standing(self, owner_id: int) -> QuerySet:
        return Message.objects.filter(conversation__owner=owner_id).current().sendable()

    def text_of(self, row: Message) -> str:
        return row.content

    def place(self, row: Message) -> tuple[UUID | None, int | None]:
        return row.conversation_id, row.pk


class Facts(Source):
    kind, label = "fact", "Remembered"

    def standing(self, owner_id: int) -> QuerySet:
        return Fact.objects.filter(owner=owner_id).current().select_related("source", "assistant")

    def text_of(self, row: Fact) -> str:
        return f"{row.subject}: {row.value}"

    def address(self, row: Fact) -> str:
        if row.source:
            return MESSAGES.address(row.source)
        query = {"assistant": row.assistant.slug}
        return reverse("memory", query=query, fragment=f"subject-{row.pk}")

    def place(self, row: Fact) -> tuple[UUID | None, int | None]:
        return MESSAGES.place(row.source) if row.source else (None, None)


MESSAGES, FACTS = Messages(), Facts()


@cache
def by_kind() -> dict[str, Source]:
    added = [source for feature in features() for source in feature.sources]
    return {source.kind: source for source in [MESSAGES, FACTS, *added]}


def quotations(record: PromptRecord) -> Iterator[Quotation]:
    """Those that were sent and still stand, best first."""
    for kind, source in by_kind().items():
        if isinstance(source, Quoted) and (ids := record.sources.get(kind)):
            rows = source.standing(record.reply.conversation.owner_id).in_bulk(ids)
            yield from (source.quotation(rows[pk]) for pk in ids if pk in rows)
