"""A calculator's definition as the boxes of a form, and those boxes read back."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, get_args, get_origin

from annotated_types import MaxLen
from pydantic import BaseModel, ValidationError
from pydantic.fields import FieldInfo
from pydantic_core import ErrorDetails

from conversations.finance.calculator import Calculator
from conversations.finance.result import Unworkable
from conversations.services.errors import Refused
from conversations.text import storable

PLAIN_FAULTS = {"missing": "Fill this in.", "int_from_float": "Write a whole number."}


@dataclass(frozen=True)
class Box:
    name: str
    label: str
    value: str
    is_text: bool


@dataclass(frozen=True)
class Form:
    rows: list[list[Box]]
    """Of a list, such as debts: as many as it may have, and the page hides the spare ones."""
    boxes: list[Box]


def form_for(calculator: type[Calculator], inputs: Mapping[str, Any]) -> Form:
    form = Form([], _boxes(calculator, inputs))
    for name, field in _lists(calculator).items():
        given = dict(enumerate(inputs.get(name, [])))
        for n in range(_most_rows(field)):
            form.rows.append(_boxes(_row_type(field), given.get(n, {}), f"{name}.{n}."))
    return form


def read(
    calculator: type[Calculator], data: Mapping[str, Any], stored: Mapping[str, Any] | None = None
) -> Calculator:
    """Inputs that have an answer, or a refusal that says what to change."""
    inputs: dict[str, Any] = _typed(calculator, data)
    for name, field in _lists(calculator).items():
        rows = [_typed(_row_type(field), data, f"{name}.{n}.") for n in range(_most_rows(field))]
        inputs[name] = [row for row in rows if any(row.values())] or [{}]
    try:
        filled = calculator.from_form(inputs, _texts(inputs) - _texts(stored or {}))
        filled.calculate()
    except ValidationError as error:
        raise Refused("\n".join(_explain(calculator, fault) for fault in error.errors())) from None
    except Unworkable as reason:
        raise Refused(str(reason)) from None
    return filled


def _boxes(model: type[BaseModel], inputs: Mapping[str, Any], prefix: str = "") -> list[Box]:
    return [
        Box(prefix + name, str(field.title), str(inputs.get(name, "")), field.annotation is str)
        for name, field in model.model_fields.items()
        if name not in _lists(model)
    ]


def _typed(model: type[BaseModel], data: Mapping[str, Any], prefix: str = "") -> dict[str, str]:
    return {name: storable(data.get(prefix + name, "")).strip() for name in model.model_fields}


def _texts(inputs: Mapping[str, Any]) -> set[str]:
    rows = [row for value in inputs.values() if isinstance(value, list) for row in value]
    return {value for row in [inputs, *rows] for value in row.values() if isinstance(value, str)}


def _explain(calculator: type[Calculator], fault: ErrorDetails) -> str:
    field = calculator.model_fields[str(fault["loc"][0])]
    place = field.title
    if len(fault["loc"]) == 3:
        row, (_, number, name) = _row_type(field), fault["loc"]
        place = f"{row.__name__} {int(number) + 1}, {row.model_fields[str(name)].title}"
    cause = PLAIN_FAULTS.get(fault["type"], fault["msg"].removeprefix("Value error, "))
    return f"{place}: {cause}"


def _lists(model: type[BaseModel]) -> dict[str, FieldInfo]:
    return {
        n: field for n, field in model.model_fields.items() if get_origin(field.annotation) is list
    }


def _row_type(field: FieldInfo) -> type[BaseModel]:
    row: type[BaseModel] = get_args(field.annotation)[0]
    return row


def _most_rows(field: FieldInfo) -> int:
    return next(rule.max_length for rule in field.metadata if isinstance(rule, MaxLen))
