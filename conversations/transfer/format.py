"""The file that export writes and import reads; docs/api.md describes it.

A field that is named after a column travels both ways without further code.
"""

import json
from typing import Annotated, Any, Literal, Self

from django.db.models import Model
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator
from pydantic.alias_generators import to_camel

from conversations.finance.calculators import CALCULATORS
from conversations.memory import AnyPolicy
from conversations.models import Assistant, Conversation, Fact, Message
from conversations.transfer.values import ANY_CASE, STORABLE, Moment, Text, shortened_to

Slug = Annotated[str, ANY_CASE]
TurnNumber = Annotated[int, Field(ge=0, le=10**9)]


class BadFile(ValueError):
    def __init__(self, place: str, fault: str) -> None:
        super().__init__(f"{place}: {fault}. Nothing was imported.")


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


class FactEntry(Entry):
    assistant: Slug = Assistant.DEFAULT_SLUG
    subject: Annotated[str, Field(min_length=1, max_length=Fact.SUBJECT_LENGTH), ANY_CASE]
    value: Annotated[str, Field(min_length=1, max_length=Fact.VALUE_LENGTH), STORABLE]
    quote: Text = ""
    stated_at: Moment
    pinned: bool = False


class CalculationEntry(Entry):
    kind: Slug
    inputs: dict[str, Any]
    after_turn: TurnNumber = 0
    forgotten: bool = False
    created_at: Moment
    edited_at: Moment | None = None

    @model_validator(mode="after")
    def has_an_answer(self) -> Self:
        if self.kind not in CALCULATORS:
            raise ValueError(f"The kind should be one of: {', '.join(CALCULATORS)}")
        calculator = CALCULATORS[self.kind].model_validate(self.inputs)
        calculator.calculate()
        self.inputs = calculator.as_stored()
        return self


class CallEntry(Entry):
    round: int = Field(0, ge=0, le=100)
    name: str = Field(pattern=r"^[A-Za-z0-9_-]{1,64}$")
    arguments: Text = "{}"
    origins: Text = ""
    question: Text = ""
    result: Text
    failed: bool = False
    calculation: CalculationEntry | None = None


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


class ConversationEntry(Entry):
    session_id: Text = Field("", coerce_numbers_to_str=True)
    title: Annotated[Text, shortened_to(Conversation.TITLE_LENGTH)] = ""
    assistant: Slug = Assistant.DEFAULT_SLUG
    memory: AnyPolicy | None = None
    temporary: bool = False
    created_at: Moment | None = None
    last_active_at: Moment | None = None
    messages: tuple[MessageEntry, ...] = Field(fail_fast=True)
    replaced: tuple[ReplacedEntry, ...] = Field((), fail_fast=True)
    calculations: tuple[CalculationEntry, ...] = Field((), fail_fast=True)
    """Those made by hand."""


class Archive(Entry):
    version: Literal[1, "1"] = 1
    remembers: bool = True
    conversations: tuple[ConversationEntry, ...] = Field(fail_fast=True)
    facts: tuple[FactEntry, ...] = Field((), fail_fast=True)
    """Those that no message is the source of."""


def parse(data: bytes) -> Archive:
    try:
        return Archive.model_validate(json.loads(data))
    except json.JSONDecodeError as error:
        place = f"Line {error.lineno}, column {error.colno}"
        raise BadFile(place, f"This is not valid JSON ({error.msg})") from None
    except UnicodeDecodeError as error:
        raise BadFile(f"Byte {error.start}", "This is not UTF-8. Save the file as UTF-8") from None
    except ValidationError as error:
        fault = error.errors()[0]
        path = "".join(f"[{at}]" if isinstance(at, int) else f".{at[:50]}" for at in fault["loc"])
        cause = fault["msg"].removeprefix("Value error, ").replace("valid tuple", "list")
        raise BadFile(path.lstrip(".") or "The file", cause[:200]) from None
    except RecursionError:
        raise BadFile("The file", "It is nested too deeply to be an export") from None
    except ValueError:
        raise BadFile("The file", "It holds a number with thousands of digits") from None
