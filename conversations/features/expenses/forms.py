"""From what a user or a model wrote to the fields of a claim."""

import re
from collections.abc import Iterable, Iterator, Mapping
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

from .models import Category, Claim, ExpenseRate

WITH_A_POINT = re.compile(r"[0-9]{1,7}\.[0-9]{1,12}")
NUMBER_LIMIT = 10**6


class Line(forms.CharField):
    def to_python(self, value: Any) -> str:
        return " ".join(storable(value or "").split())


class ClaimForm(forms.Form):
    """The fields of a claim's card. Any may stay empty in a draft."""

    category = Line(
        required=False, widget=forms.Select(choices=[("", "Choose"), *Category.choices])
    )
    amount = Line(required=False)
    currency = Line(required=False, help_text="Such as USD")
    date = Line(required=False, help_text="Such as today")
    purpose = Line(required=False)
    merchant = Line(required=False)
    rate = Line(required=False, label="Mileage or allowance", widget=forms.Select)
    quantity = Line(required=False, label="Distance, days or nights")
    exchange_rate = Line(required=False, help_text="Such as 1.08")
    charged = Line(required=False, label="Charged to your card")
    home_currency = Line(required=False, label="Repay in")
    reason = Line(required=False, label="Reason for the exception")

    def offer(self, rates: Iterable[ExpenseRate]) -> None:
        """With the claim's own, even if that is no longer offered."""
        chosen = self.initial["rate"]
        choices = {chosen: chosen, "": "Neither"} | {rate.name: str(rate) for rate in rates}
        self.fields["rate"].widget = forms.Select(choices=sorted(choices.items()))

    @property
    def has_rates(self) -> bool:
        return len(self["rate"]) > 1


class ChangeForm(ClaimForm):
    """Reads only what differs from the claim, and the currencies, which an amount may bring."""

    def __init__(self, claim: Claim, written: Mapping[str, str], today: date) -> None:
        super().__init__(written, initial=claim.as_card())
        self.today = today
        self.signs: dict[str, list[str]] = {}
        changed = {
            "currency",
            "home_currency",
            *(name for name in self.changed_data if name in written),
        }
        self.fields = {name: field for name, field in self.fields.items() if name in changed}

    def clean_category(self) -> str:
        category: str = self.cleaned_data["category"].lower()
        if category and category not in Category.values:
            choices = ", ".join(Category.values)
            raise forms.ValidationError(f"That is not a category. Choose one of: {choices}.")
        return category

    def clean_amount(self) -> Decimal | None:
        return self._amount("amount")

    def clean_currency(self) -> str:
        return self._currency("currency", of="amount")

    def clean_charged(self) -> Decimal | None:
        return self._amount("charged")

    def clean_home_currency(self) -> str:
        return self._currency("home_currency", of="charged")

    def clean_quantity(self) -> Decimal | None:
        return self._number("quantity", Claim.DECIMAL_PLACES)

    def clean_exchange_rate(self) -> Decimal | None:
        return self._number("exchange_rate", 8)

    def clean_rate(self) -> str:
        rates = {
            name.casefold(): name for name in ExpenseRate.objects.values_list("name", flat=True)
        }
        if (name := self.cleaned_data["rate"].casefold()) and name not in rates:
            choices = ", ".join(rates.values()) or "none yet, so ask an admin"
            raise forms.ValidationError(f"There is no such rate. The rates are: {choices}.")
        return rates.get(name, "")

    def clean_date(self) -> date | None:
        with _unless_unclear():
            return parse_date(text, self.today) if (text := self.cleaned_data["date"]) else None

    def clean_purpose(self) -> str:
        return self._text("purpose", Claim.PURPOSE_LENGTH)

    def clean_merchant(self) -> str:
        return self._text("merchant", Claim.MERCHANT_LENGTH)

    def clean_reason(self) -> str:
        return self._text("reason", Claim.PURPOSE_LENGTH)

    def _amount(self, name: str) -> Decimal | None:
        if not (text := self.cleaned_data[name]):
            return None
        with _unless_unclear():
            amount, signs = money.split(text)
        if not 0 < amount < Claim.AMOUNT_LIMIT:
            raise forms.ValidationError(
                f"An amount is above 0 and under {Claim.AMOUNT_LIMIT:,}. Write what you paid."
            )
        if amount != round(amount, Claim.DECIMAL_PLACES):
            raise forms.ValidationError("The amount has too many decimals. Write what you paid.")
        self.signs[name] = signs
        return amount

    def _currency(self, name: str, *, of: str) -> str:
        known, text, signs = self.initial[name], self.cleaned_data[name], self.signs.get(of, [])
        if named := [*signs, text] if text else signs:
            with _unless_unclear():
                return currency_of(named, known)
        return "" if name in self.data else known

    def _number(self, name: str, places: int) -> Decimal | None:
        if not (text := self.cleaned_data[name]):
            return None
        with _unless_unclear():
            # As an amount, a rate of 1.085 could be a thousand and more.
            number = Decimal(text) if WITH_A_POINT.fullmatch(text) else money.parse_amount(text)
        if not 0 < number < NUMBER_LIMIT or number != round(number, places):
            raise forms.ValidationError(
                f"Write a number above 0 and under {NUMBER_LIMIT:,}, with up to {places} decimals."
            )
        return number

    def _text(self, name: str, most: int) -> str:
        if len(text := self.cleaned_data[name]) > most:
            raise forms.ValidationError(f"The {name} is over {most} characters. Shorten it.")
        return str(text)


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
