"""From what a user or a model wrote to the fields of a claim."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import date
from decimal import Decimal
from typing import Any

from django import forms

from conversations.finance import money
from conversations.finance.currencies import currency_of
from conversations.finance.dates import parse_date
from conversations.finance.spelling import Unclear
from conversations.text import storable

from .models import Category, Claim


class Line(forms.CharField):
    def to_python(self, value: Any) -> str:
        return " ".join(storable(value or "").split())


class ClaimForm(forms.Form):
    """The fields of a claim's card. Any may stay empty in a draft."""

    category = Line(required=False, widget=forms.Select(choices=Category.choices))
    amount = Line(required=False)
    currency = Line(required=False, help_text="Such as USD")
    date = Line(required=False, help_text="Such as today")
    purpose = Line(required=False)


class ChangeForm(ClaimForm):
    """Reads only what differs from the claim, and the currency, which an amount may bring."""

    def __init__(self, claim: Claim, written: Mapping[str, str], today: date) -> None:
        super().__init__(written, initial=claim.as_text())
        self.today = today
        self.signs: list[str] = []
        changed = {"currency", *(name for name in self.changed_data if name in written)}
        self.fields = {name: field for name, field in self.fields.items() if name in changed}

    def clean_category(self) -> str:
        category: str = self.cleaned_data["category"].lower()
        if category and category not in Category.values:
            choices = ", ".join(Category.values)
            raise forms.ValidationError(f"That is not a category. Choose one of: {choices}.")
        return category

    def clean_amount(self) -> Decimal | None:
        if not (text := self.cleaned_data["amount"]):
            return None
        with _unless_unclear():
            amount, signs = money.split(text)
        if not 0 < amount < Claim.AMOUNT_LIMIT:
            raise forms.ValidationError(
                f"An amount is above 0 and under {Claim.AMOUNT_LIMIT:,}. Write what you paid."
            )
        if amount != round(amount, Claim.DECIMAL_PLACES):
            raise forms.ValidationError("The amount has too many decimals. Write what you paid.")
        self.signs = signs
        return amount

    def clean_currency(self) -> str:
        known, text = self.initial["currency"], self.cleaned_data["currency"]
        if named := [*self.signs, text] if text else self.signs:
            with _unless_unclear():
                return currency_of(named, known)
        return "" if "currency" in self.data else known

    def clean_date(self) -> date | None:
        with _unless_unclear():
            return parse_date(text, self.today) if (text := self.cleaned_data["date"]) else None

    def clean_purpose(self) -> str:
        if len(purpose := self.cleaned_data["purpose"]) > (most := Claim.PURPOSE_LENGTH):
            raise forms.ValidationError(f"The purpose is over {most} characters. Shorten it.")
        return str(purpose)


def fill(claim: Claim, written: Mapping[str, str], today: date) -> dict[str, str]:
    """Set the fields that are clear, without saving. Returns why each other one is not."""
    form = ChangeForm(claim, written, today)
    unclear = {name: str(errors[0]) for name, errors in form.errors.items()}
    # An unclear currency is emptied, or it would leave a new amount beside the old one.
    for name, value in ({"currency": ""} | form.cleaned_data).items():
        setattr(claim, name, value)
    return unclear


@contextmanager
def _unless_unclear() -> Iterator[None]:
    try:
        yield
    except Unclear as error:
        raise forms.ValidationError(str(error)) from None
