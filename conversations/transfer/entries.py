"""What a file's entries have in common, values as people spell them, and features' cards."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from typing import Annotated, Any, ClassVar, Self

from django.db.models import Model
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel

from conversations.models import Card, Conversation
from conversations.seam import features
from conversations.text import one_line, storable

EARLIEST, LATEST = datetime(1900, 1, 1, tzinfo=UTC), datetime(3000, 1, 1, tzinfo=UTC)


def _storable(value: Any) -> Any:
    return storable(value) if isinstance(value, str) else value


def _lower_case(value: Any) -> Any:
    return storable(value).strip().lower() if isinstance(value, str) else value


def _iso_8601(value: Any) -> Any:
    """Pydantic alone would read "20240131" as seconds since 1970."""
    if not isinstance(value, str):
        return value
    try:
        return datetime.fromisoformat(value.strip().upper())
    except ValueError:
        raise ValueError("Write it in ISO 8601, such as 2025-01-31T09:30:00Z") from None


def _in_utc(moment: datetime) -> datetime:
    moment = moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    if not EARLIEST <= moment < LATEST:
        raise ValueError(f"The year should be from {EARLIEST.year} to {LATEST.year - 1}")
    return moment.astimezone(UTC)


def shortened_to(length: int) -> AfterValidator:
    return AfterValidator(partial(one_line, length=length))


# Put a limit on length before these, or its error speaks of items and not of characters.
ANY_CASE = BeforeValidator(_lower_case)
STORABLE = BeforeValidator(_storable)

Text = Annotated[str, STORABLE]
Moment = Annotated[datetime, BeforeValidator(_iso_8601), AfterValidator(_in_utc)]

Slug = Annotated[str, ANY_CASE]
TurnNumber = Annotated[int, Field(ge=0, le=10**9)]


class Entry(BaseModel):
    model_config = ConfigDict(
        alias_generator=to_camel, validate_by_name=True, serialize_by_alias=True
    )

    @model_validator(mode="before")
    @classmethod
    def null_means_absent(cls, given: Any) -> Any:
        if isinstance(given, cls):
            return given
        if not isinstance(given, dict):
            raise ValueError("Input should be an object, in { }")
        return {name: value for name, value in given.items() if value is not None}

    @classmethod
    def of(cls, row: Model, **others: Any) -> Self:
        return cls.model_validate(vars(row) | others)

    def columns(self, *but: str) -> dict[str, Any]:
        return {name: value for name, value in self if name not in but}


class CardEntry(Entry):
    """In a file, a call has it under its table's name, and a conversation under the plural."""

    table: ClassVar[type[Card]]

    after_turn: TurnNumber = 0
    forgotten: bool = False
    created_at: Moment
    edited_at: Moment | None = None


@dataclass(frozen=True)
class CardText:
    title: str
    lines: list[str]
    reply_id: int | None = None
    after_turn: int | None = None
    """Its place, if no reply has it. Without either, it comes last."""


def cards_of(conversation: Conversation) -> dict[int | None, list[CardText]]:
    """By the id of the message that they follow. Under None are those that precede them all."""
    cards = defaultdict(list)
    for feature in features():
        for card in feature.as_text(conversation):
            cards[card.reply_id or _last_message(conversation, card.after_turn)].append(card)
    return dict(cards)


def _last_message(conversation: Conversation, turn: int | None) -> int | None:
    messages = conversation.messages.current()
    so_far = messages if turn is None else messages.filter(turn__lte=turn)
    return so_far.values_list("pk", flat=True).last()
