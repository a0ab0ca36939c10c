from datetime import date
from typing import Any

from django import forms

from .models import Plan
from .ties import Tie

YEARS = range(1970, 2200)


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

    def __init__(self, tie: Tie, others: list[Tie], **options: Any) -> None:
        super().__init__(label_suffix="", initial={"follows": str(tie)}, **options)
        self.ties = {str(each): each for each in [*others, tie]}
        field = self.fields["follows"]
        assert isinstance(field, forms.ChoiceField)
        field.choices = [(label, label) for label in sorted(self.ties)]

    def clean_start(self) -> date:
        start: date = self.cleaned_data["start"]
        if start.year not in YEARS:
            raise forms.ValidationError(f"Give a year from {YEARS[0]} to {YEARS[-1]}.")
        return start

    def clean_follows(self) -> Tie:
        return self.ties[self.cleaned_data["follows"]]
