"""What a calculator is: one typed definition for its tool, its form and its card."""

from abc import abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from typing import Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, model_validator

from conversations.finance.standing import Aim, Projection

ZERO, CENT = Decimal(0), Decimal("0.01")


class Unworkable(ValueError):
    """Each input is valid, but together they have no answer. Its text says why."""


@dataclass(frozen=True)
class Line:
    label: str
    values: Sequence[Decimal]
    """One for today, then one for the end of each month."""


@dataclass(frozen=True)
class Schedule:
    columns: Sequence[str]
    rows: Sequence[Sequence[Decimal]]
    """One for each month."""


@dataclass(frozen=True)
class Course:
    """What the user would do to follow a result's first line."""

    aim: Aim
    payments: Sequence[Decimal]
    debts: Sequence[str] = ()


@dataclass(frozen=True)
class Result:
    answer: str
    figures: dict[str, str]
    given: str
    """The inputs, as a sentence."""
    assumptions: Sequence[str]
    chart_title: str
    lines: Sequence[Line]
    schedule: Schedule
    course: Course | None = None

    @property
    def projection(self) -> Projection | None:
        if not (course := self.course):
            return None
        balances = [cents(value) for value in self.lines[0].values]
        return Projection(
            course.aim, self.answer, self.given, balances, course.payments, course.debts
        )

    def listed(self) -> list[str]:
        return [f"{label}: {value}" for label, value in self.figures.items()]

    def in_brief(self) -> str:
        return f"{self.answer}\n{'; '.join(self.listed())}.\nGiven: {self.given}"


def cents(amount: Decimal) -> Decimal:
    return amount.quantize(CENT, ROUND_HALF_UP)


def money(amount: Decimal) -> str:
    return f"{cents(amount):,}"


def percent(rate: Decimal) -> str:
    return f"{rate.normalize():f}%"


def in_months(count: int) -> str:
    return "1 month" if count == 1 else f"{count} months"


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
