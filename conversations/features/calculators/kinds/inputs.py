"""The kinds of number that calculators take, as a model sends them or a person types them."""

import re
from decimal import Decimal
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import AfterValidator, BeforeValidator, PlainSerializer, ValidationInfo

from conversations.finance.money import parse_amount

from .calculator import CENT, cents

if TYPE_CHECKING:
    from conversations.finance.figures import Figure

MAX_AMOUNT = 10**12
MAX_APR = 400
MAX_PERCENT = 30
MAX_YEARS = 60
MAX_MONTHS = MAX_YEARS * 12
MAX_CHARACTERS = 40
JUST_A_NUMBER = "Write just a number, such as 6."

# How cards are stored. Reading these needs no locale data.
PLAIN_AMOUNT = re.compile(r"[0-9]{1,13}(?:\.[0-9]{2})?")
PLAIN_NUMBER = re.compile(r"[0-9]{1,13}(?:\.[0-9]{1,4})?")


def _amount(value: Any) -> Any:
    if not isinstance(value, str) or PLAIN_AMOUNT.fullmatch(value):
        return value
    return parse_amount(value)


def _percent(value: Any, info: ValidationInfo) -> Any:
    """Only a rate that was just typed is asked about. A stored 0.25 was written as 0.25%."""
    if not isinstance(value, str):
        return value
    is_new = value in (info.context or {}).get("newly_typed", ())
    if PLAIN_NUMBER.fullmatch(value) and not is_new:
        return value
    return _figure(value, "rate", "Write a yearly rate, such as 6.5%.").value


def _term(months_each: int) -> BeforeValidator:
    """A bare number is in the field's own unit, and "18 months" is converted to it."""

    def read(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        if PLAIN_NUMBER.fullmatch(value):
            return Decimal(value)
        figure = _figure(value, "term", "Write a length of time, such as 5 years or 18 months.")
        return figure.value / months_each if figure.kind == "term" else figure.value

    return BeforeValidator(read)


def _figure(text: str, kind: str, advice: str) -> "Figure":
    from conversations.finance.figures import Kind, read_figure

    figure = read_figure(text, Kind(kind)) if len(text) <= MAX_CHARACTERS else None
    if not figure:
        raise ValueError(advice)
    return figure


def number_of(*units: str) -> BeforeValidator:
    """For a field in any other unit, which may be written after the number."""
    unit = re.compile(f"(?:{'|'.join(map(re.escape, units))})$", re.IGNORECASE)

    def read(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        figure = _figure(unit.sub("", value.strip()), "term", JUST_A_NUMBER)
        if figure.kind == "term":
            raise ValueError(JUST_A_NUMBER)
        return figure.value

    return BeforeValidator(read)


def between(least: Decimal | int, most: int) -> AfterValidator:
    def check(value: Decimal | int) -> Decimal | int:
        if value < 0:
            raise ValueError("This cannot be negative.")
        if not least <= value <= most:
            raise ValueError(f"This must be from {least:,} to {most:,}.")
        return value + 0  # Turns -0 into 0.

    return AfterValidator(check)


TYPED_AMOUNT = BeforeValidator(_amount)
TYPED_PERCENT = BeforeValidator(_percent)
TO_CENTS = AfterValidator(cents)
TO_FOUR_PLACES = AfterValidator(lambda value: round(value, 4))

# Stored and shown in a form that reads back as the same number.
Money = Annotated[Decimal, PlainSerializer(lambda value: f"{value:.2f}".removesuffix(".00"))]
Number = Annotated[Decimal, PlainSerializer(lambda value: f"{value.normalize():f}")]

Amount = Annotated[Money, TYPED_AMOUNT, between(CENT, MAX_AMOUNT), TO_CENTS]
AmountOrZero = Annotated[Money, TYPED_AMOUNT, between(0, MAX_AMOUNT), TO_CENTS]
Apr = Annotated[Number, TYPED_PERCENT, between(0, MAX_APR), TO_FOUR_PLACES]
Percent = Annotated[Number, TYPED_PERCENT, between(0, MAX_PERCENT), TO_FOUR_PLACES]
Years = Annotated[Number, _term(months_each=12), between(Decimal("0.1"), MAX_YEARS), TO_FOUR_PLACES]
Months = Annotated[int, _term(months_each=1), between(1, 120)]
