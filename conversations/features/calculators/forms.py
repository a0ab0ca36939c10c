"""A calculator's form. Its definition gives the boxes, and checks what is typed into them."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, get_args, get_origin

from annotated_types import MaxLen
from django import forms
from django.forms.formsets import INITIAL_FORM_COUNT, TOTAL_FORM_COUNT, ManagementForm
from pydantic import BaseModel, ValidationError
from pydantic.fields import FieldInfo
from pydantic_core import ErrorDetails

from conversations.errors import Refused
from conversations.text import storable

from .kinds.calculator import Calculator, Unworkable

PLAIN_FAULTS = {"missing": "Fill this in.", "int_from_float": "Write a whole number."}


class Box(forms.CharField):
    def __init__(self, definition: FieldInfo) -> None:
        super().__init__(label=definition.title, required=False)
        self.is_text = definition.annotation is str

    def to_python(self, value: Any) -> str | None:
        return super().to_python(storable(value or ""))


class InputsForm(forms.Form):
    def __init__(self, definition: type[BaseModel], **options: Any) -> None:
        super().__init__(**options)
        for name, field in definition.model_fields.items():
            if name not in _lists(definition):
                self.fields[name] = Box(field)

    def add_prefix(self, field_name: str) -> str:
        return f"{self.prefix}.{field_name}" if self.prefix else field_name


class Rows(forms.BaseFormSet):
    """Of a list, such as debts: as many as it may have, and the page hides the spare ones."""

    def add_prefix(self, index: Any) -> str:
        return f"{self.prefix}.{index}"

    @cached_property
    def management_form(self) -> ManagementForm:
        counts = ManagementForm({TOTAL_FORM_COUNT: self.max_num, INITIAL_FORM_COUNT: 0})
        counts.full_clean()
        return counts


class CalculatorForm(InputsForm):
    """`inputs` are what its card holds."""

    def __init__(
        self,
        calculator: type[Calculator],
        inputs: Mapping[str, Any] | None = None,
        data: Mapping[str, Any] | None = None,
    ) -> None:
        super().__init__(calculator, initial=inputs, data=data)
        self.calculator = calculator
        self.lists: dict[str, forms.BaseFormSet] = {}
        for name, field in _lists(calculator).items():
            most = _most_rows(field)
            self.lists[name] = forms.formset_factory(InputsForm, Rows, most, max_num=most)(
                data,
                prefix=name,
                initial=None if self.is_bound else self.initial.get(name),
                form_kwargs={"definition": _row_type(field)},
            )

    def clean(self) -> None:
        inputs = dict(self.cleaned_data)
        for name, rows in self.lists.items():
            inputs[name] = [row for row in rows.cleaned_data if row] or [{}]
        try:
            self.filled = self.calculator.from_form(inputs, _texts(inputs) - _texts(self.initial))
            self.filled.calculate()
        except ValidationError as error:
            faults = [_explain(self.calculator, fault) for fault in error.errors()]
            raise forms.ValidationError(faults) from None
        except Unworkable as reason:
            raise forms.ValidationError(str(reason)) from None


def read(
    calculator: type[Calculator], data: Mapping[str, Any], stored: Mapping[str, Any] | None = None
) -> Calculator:
    """Inputs that have an answer, or a refusal that says what to change."""
    form = CalculatorForm(calculator, stored, data)
    if not form.is_valid():
        raise Refused("\n".join(map(str, form.non_field_errors())))
    return form.filled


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
