"""What a tool is: one typed definition that gives its schema and validates its arguments."""

from abc import abstractmethod
from dataclasses import dataclass
from datetime import date
from functools import cache
from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict, field_validator

from conversations.llm.messages import ToolSpec
from conversations.models import Conversation, ToolCall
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
    def open_work(conversation: Conversation, today: date) -> str:
        """What rides in every prompt of an assistant with this tool, whatever the window."""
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
