"""What a tool is: one typed definition that gives its schema and validates its arguments."""

import json
from abc import abstractmethod
from dataclasses import dataclass
from datetime import date
from functools import cache
from typing import Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, field_validator

from conversations.intent.words import Words
from conversations.llm.messages import ToolSpec
from conversations.models import Conversation, Message, ToolCall
from conversations.text import storable

# All that Ollama passes on to a model. The rest would only cost tokens elsewhere.
SCHEMA_KEYS = {"type", "description", "enum", "items", "properties", "required"}


class ToolError(Exception):
    """Goes back to the model, so its text says what to correct. Nothing is left changed."""


@dataclass(frozen=True)
class Context:
    """Whom a tool acts for. Nothing in it comes from the model."""

    conversation: Conversation
    call: ToolCall
    today: date


@dataclass(frozen=True)
class Proposal:
    """A call, as code reads it from the user's words."""

    name: str
    arguments: str
    question: str = ""
    """What the user must still say."""
    runs: bool = True
    origins: str = ""
    """Which of the user's figures went where."""
    preface: str = ""
    """What the reply begins with."""
    is_whole_answer: bool = False
    """Its report leaves nothing for another tool or a small model to add, even to a "why"."""

    @classmethod
    def of(cls, name: str, arguments: dict[str, Any], **others: Any) -> Self:
        return cls(name, json.dumps(arguments, ensure_ascii=False), **others)


class Arguments(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False)

    @field_validator("*", mode="before")
    @classmethod
    def _storable(cls, value: Any) -> Any:
        return storable(value) if isinstance(value, str) else value


class Tool(Arguments):
    """The fields are its arguments, and a subclass's docstring is what the model reads."""

    tool_name: ClassVar[str]

    @abstractmethod
    def run(self, context: Context) -> str:
        """Runs in the transaction that stores its result."""

    @staticmethod
    def propose(reply: Message, words: Words) -> list[Proposal]:
        """The calls that a message wants, without asking a model. Tools may share this."""
        return []

    def checked(self, reply: Message, words: Words) -> Proposal | None:
        """A model's call, with only what the user gave. None lets it run as it was written."""
        return None

    @classmethod
    def is_offered(cls, question: str, *, to_a_small_model: bool) -> bool:
        """Whether the model is sent its schema."""
        return True

    def report(self, context: Context) -> str:
        """What to tell the user after a call, where a small model would only get it wrong."""
        return ""

    @staticmethod
    def open_work(conversation: Conversation, today: date) -> str:
        """What earlier releases had in place of `Feature.prompt_note`."""
        return ""


@cache
def spec_of(tool: type[Tool]) -> ToolSpec:
    schema = tool.model_json_schema()
    description = " ".join(schema.pop("description").split())
    return ToolSpec(tool.tool_name, description, _plain(schema, schema.get("$defs", {})))


def _plain(schema: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    """With references written out, and an optional value as just its first type."""
    if "anyOf" in schema:
        rest = {key: value for key, value in schema.items() if key != "anyOf"}
        return _plain(schema["anyOf"][0] | rest, definitions)
    if "$ref" in schema:
        schema = definitions[schema["$ref"].rpartition("/")[2]] | schema
    plain = {key: value for key, value in schema.items() if key in SCHEMA_KEYS}
    if "items" in plain:
        plain["items"] = _plain(plain["items"], definitions)
    if "properties" in plain:
        plain["properties"] = {k: _plain(v, definitions) for k, v in plain["properties"].items()}
    return plain
