"""What a calculator is: one typed definition for its tool, its form and its card."""

from abc import abstractmethod
from typing import Any, ClassVar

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

    @abstractmethod
    def calculate(self) -> Result:
        """Raises Unworkable."""

    def as_stored(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_none=True)
