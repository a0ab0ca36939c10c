"""The kinds of number that calculators take, as a model sends them or a person types them."""

import re
import unicodedata
from decimal import Decimal
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, PlainSerializer

from conversations.finance.money import parse_amount
from conversations.finance.result import CENT, cents

MAX_AMOUNT = 10**12
MAX_APR = 400
MAX_PERCENT = 30
MAX_YEARS = 60
MAX_MONTHS = MAX_YEARS * 12
MAX_CHARACTERS = 40

# No rate or term reaches the thousands, so a comma in one is always a decimal comma.
SMALL_NUMBER = re.compile(r"([+-]?(?:\d+[.,]?\d*|[.,]\d+))\s*(.*)")


def _amount(value: Any) -> Any:
    return parse_amount(value) if isinstance(value, str) else value


def number_of(*units: str) -> BeforeValidator:
    def read(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        text = unicodedata.normalize("NFKC", value).replace("\N{MINUS SIGN}", "-").strip()
        match = SMALL_NUMBER.fullmatch(text) if len(text) <= MAX_CHARACTERS else None
        if not match or match[2].lower() not in ("", *units):
            raise ValueError("Write just a number, such as 6.")
        return Decimal(match[1].replace(",", "."))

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
TYPED_PERCENT = number_of("%", "percent", "% apr")
TO_CENTS = AfterValidator(cents)
TO_FOUR_PLACES = AfterValidator(lambda value: round(value, 4))

# Stored and shown in a form that reads back as the same number.
Money = Annotated[Decimal, PlainSerializer(lambda value: f"{value:.2f}".removesuffix(".00"))]
Number = Annotated[Decimal, PlainSerializer(lambda value: f"{value.normalize():f}")]

Amount = Annotated[Money, TYPED_AMOUNT, between(CENT, MAX_AMOUNT), TO_CENTS]
AmountOrZero = Annotated[Money, TYPED_AMOUNT, between(0, MAX_AMOUNT), TO_CENTS]
Apr = Annotated[Number, TYPED_PERCENT, between(0, MAX_APR), TO_FOUR_PLACES]
Percent = Annotated[Number, TYPED_PERCENT, between(0, MAX_PERCENT), TO_FOUR_PLACES]
Years = Annotated[
    Number, number_of("year", "years"), between(Decimal("0.1"), MAX_YEARS), TO_FOUR_PLACES
]
Months = Annotated[int, number_of("month", "months"), between(1, 120)]
