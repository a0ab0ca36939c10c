"""What a calculator is: one typed definition for its tool, its form and its card."""

from abc import abstractmethod
from collections.abc import Collection
from typing import Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, model_validator

from conversations.finance.result import Result


class Inputs(BaseModel):
    """A field's title is its label on a form, and its description is for the model."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _blank_means_absent(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return {name: value for name, value in given.items() if value not in (None, "")}


class Calculator(Inputs):
    """A subclass's docstring is what the model reads."""

    kind: ClassVar[str]
    title: ClassVar[str]
    purpose: ClassVar[str]

    @classmethod
    def from_form(cls, inputs: dict[str, Any], newly_typed: Collection[str]) -> Self:
        """Among the texts that are `newly_typed`, a bare rate such as 0.065 gets a question."""
        return cls.model_validate(inputs, context={"newly_typed": newly_typed})

    @abstractmethod
    def calculate(self) -> Result:
        """Raises Unworkable."""

    def as_stored(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_none=True)
