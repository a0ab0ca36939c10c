"""The file that export writes and import reads; docs/api.md describes it.

A field that is named after a column travels both ways without further code.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable
from typing import Annotated, Any, Literal, Self, TypeVar
from uuid import UUID

from pydantic import Field, create_model, model_validator

from conversations import seam
from conversations.memory import AnyPolicy
from conversations.models import Assistant, Conversation, Fact, Message
from conversations.transfer.entries import (
    ANY_CASE,
    STORABLE,
    CardEntry,
    Entry,
    Moment,
    Slug,
    Text,
    TurnNumber,
    shortened_to,
)

E = TypeVar("E", bound=Entry)
CARDS = seam.cards()


def adding(fields: dict[str, Any]) -> Callable[[type[E]], type[E]]:
    return lambda entry: create_model(entry.__name__, __base__=entry, **fields)


class FactEntry(Entry):
    assistant: Slug = Assistant.DEFAULT_SLUG
    subject: Annotated[str, Field(min_length=1, max_length=Fact.SUBJECT_LENGTH), ANY_CASE]
    value: Annotated[str, Field(min_length=1, max_length=Fact.VALUE_LENGTH), STORABLE]
    quote: Text = ""
    stated_at: Moment
    pinned: bool = False


@adding({name: (card | None, None) for name, card in CARDS.items()})
class CallEntry(Entry):
    round: int = Field(0, ge=0, le=100)
    name: str = Field(pattern=r"^[A-Za-z0-9_-]{1,64}$")
    arguments: Text = "{}"
    origins: Text = ""
    question: Text = ""
    result: Text
    failed: bool = False

    def cards(self) -> list[CardEntry]:
        return [card for name in CARDS if (card := getattr(self, name))]


class MessageEntry(Entry):
    role: Annotated[Message.Role, ANY_CASE]
    content: Text
    created_at: Moment | None = None
    turn: TurnNumber = 0
    status: Annotated[Message.Status, ANY_CASE] = Message.Status.DONE
    reasoning: Text = ""
    cut_short: bool = False
    error_code: Annotated[str, Field(max_length=20), STORABLE] = ""
    error: Text = ""
    recallable: bool = True
    forgotten: bool = False
    facts: tuple[FactEntry, ...] = Field((), fail_fast=True)
    calls: tuple[CallEntry, ...] = Field((), fail_fast=True, alias="toolCalls")


class ReplacedEntry(MessageEntry):
    turn: TurnNumber
    replaced_at: Moment
    set_aside_at: Moment | None = None


@adding({f"{name}s": (tuple[card, ...], Field((), fail_fast=True)) for name, card in CARDS.items()})  # type: ignore[valid-type]
class ConversationEntry(Entry):
    session_id: Text = Field("", coerce_numbers_to_str=True)
    title: Annotated[Text, shortened_to(Conversation.TITLE_LENGTH)] = ""
    assistant: Slug = Assistant.DEFAULT_SLUG
    memory: AnyPolicy | None = None
    model: Annotated[str, Field(max_length=200), STORABLE] = ""
    temporary: bool = False
    pinned: bool = False
    archived: bool = False
    created_at: Moment | None = None
    last_active_at: Moment | None = None
    messages: tuple[MessageEntry, ...] = Field(fail_fast=True)
    replaced: tuple[ReplacedEntry, ...] = Field((), fail_fast=True)

    @model_validator(mode="after")
    def tie_replies_to_edited_questions(self) -> Self:
        """Where a file does not say, a reply is to the first one replaced no sooner than itself."""
        if not self.replaced:
            return self
        tied = {each.set_aside_at for each in self.replaced}
        edits: dict[int, list[Moment]] = defaultdict(list)
        for each in self.replaced:
            if each.role == Message.Role.USER and not each.set_aside_at:
                edits[each.turn] += [] if each.replaced_at in tied else [each.replaced_at]
        for moments in edits.values():
            moments.sort()
        for each in self.replaced:
            if each.role == Message.Role.ASSISTANT and not each.set_aside_at:
                place = bisect_left(moments := edits[each.turn], each.replaced_at)
                each.set_aside_at = moments[place] if place < len(moments) else None
        return self

    def cards(self) -> list[CardEntry]:
        """Those made by hand."""
        return [card for name in CARDS for card in getattr(self, f"{name}s")]


class FileEntry(Entry):
    """Written, and not read. Its bytes are at `path` in the export with files."""

    path: str
    name: str
    size: int
    kind: str
    outcome: str
    session_id: UUID | None = None
    created_at: Moment


class Archive(Entry):
    version: Literal[1, "1"] = 1
    remembers: bool = True
    conversations: tuple[ConversationEntry, ...] = Field(fail_fast=True)
    facts: tuple[FactEntry, ...] = Field((), fail_fast=True)
    """Those that no message is the source of."""
