from datetime import date
from typing import Any

from django import forms

from ..categories import Category
from ..selection import Selection
from ..totals import add_months, by_merchant
from .models import Plan
from .position import Position

MOST_MERCHANTS = 30
MONTHS_OF_MERCHANTS = 6
YEARS = range(1970, 2200)
CATEGORIES = [Category.DEBT, Category.SAVINGS, Category.TRANSFER, Category.HOUSING]
UNTIED: dict[str, Any] = {"accounts": [], "merchant": "", "category": "", "currency": ""}


class PlanForm(forms.ModelForm):
    follows = forms.ChoiceField(label="What shows your progress")

    class Meta:
        model = Plan
        fields = ["name", "follows", "start"]
        labels = {"start": "First day"}
        widgets = {
            "name": forms.TextInput({"dir": "auto", "autofocus": True}),
            "start": forms.DateInput({"type": "date"}, "%Y-%m-%d"),
        }

    def __init__(self, position: Position, **options: Any) -> None:
        super().__init__(label_suffix="", **options)
        plan = self.instance
        self.initial["follows"] = _label(plan)
        ties = [{name: getattr(plan, name) for name in UNTIED}, *_ties(position)]
        self.ties = {_label(Plan(**tie)): tie for tie in reversed(ties)}
        field = self.fields["follows"]
        assert isinstance(field, forms.ChoiceField)
        field.choices = [(label, label) for label in sorted(self.ties)]

    def clean_start(self) -> date:
        start: date = self.cleaned_data["start"]
        if start.year not in YEARS:
            raise forms.ValidationError(f"Give a year from {YEARS[0]} to {YEARS[-1]}.")
        return start

    def clean_follows(self) -> str:
        label: str = self.cleaned_data["follows"]
        for name, value in (UNTIED | self.ties[label]).items():
            setattr(self.instance, name, value)
        return label


def _label(plan: Plan) -> str:
    return f"{plan.tie} ({plan.currency})" if plan.currency else plan.tie


def _ties(position: Position) -> list[dict[str, Any]]:
    ties: list[dict[str, Any]] = [{"category": category} for category in CATEGORIES]
    for each in position.statements:
        ties.append({"accounts": [each.account.name], "currency": each.currency})
    if last := max((each.last for each in position.statements), default=None):
        lately = Selection(first=add_months(last, 1 - MONTHS_OF_MERCHANTS))
        paid = sorted(by_merchant(lately, position.owner_id), key=lambda total: total.mills)
        ties += [
            {"merchant": total.label, "currency": total.selection.currency}
            for total in paid[:MOST_MERCHANTS]
            if total.mills < 0 and total.label
        ]
    return ties
