"""What the API takes and gives for claims and reports."""

from datetime import datetime
from decimal import Decimal
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from conversations.api.shapes import Shape

from . import reports
from .export import ClaimEntry
from .models import Claim, Report


def _as_typed(value: Any) -> Any:
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else value
    number = Decimal(str(value))
    # As text, 1.085 could be a thousand and more. As a number it cannot.
    return f"{number:f}0" if number.as_tuple().exponent == -3 else f"{number:f}"


Typed = Annotated[
    str,
    Field(max_length=2000),
    BeforeValidator(_as_typed, json_schema_input_type=str | float | None),
]


class Written(Shape):
    """As a person would type them, such as "1.234,50 €" and "yesterday"."""

    category: Typed = ""
    amount: Typed = ""
    currency: Typed = ""
    date: Typed = ""
    purpose: Typed = ""
    merchant: Typed = ""
    rate: Typed = ""
    quantity: Typed = ""
    exchange_rate: Typed = ""
    charged: Typed = ""
    home_currency: Typed = ""
    reason: Typed = ""


class NewClaim(Written):
    report_id: int | None = None


class Title(Shape):
    title: str = Field("", max_length=Report.TITLE_LENGTH)


class Seen(Shape):
    revision: int


class Claims(Shape):
    claims: list[ClaimEntry]
    next: str | None


class Card(ClaimEntry):
    """With its fields as they would be submitted, and what stops that."""

    missing: list[str] = []
    objections: dict[str, str] = {}
    warnings: list[str] = []


class Scanned(Shape):
    """A field that could not be read with confidence is null."""

    id: int
    report_id: int
    status: str
    merchant: str | None
    date: str | None
    amount: str | None
    currency: str | None
    category: str | None
    warning: str | None


class Sum(Shape):
    amount: str
    currency: str


class Summary(Shape):
    id: int
    title: str
    claimant: str
    status: str
    revision: int
    changed_at: datetime
    total: list[Sum]


class Reports(Shape):
    reports: list[Summary]
    next: str | None


class OwnReport(Summary):
    claims: list[Card]
    fingerprint: str


def summary_of(report: Report) -> dict[str, Any]:
    sums = [Claim(**money._asdict()) for money in reports.at_stake(report)]
    total = [{"amount": each.figure, "currency": each.currency} for each in sums]
    return vars(report) | {"claimant": report.claimant, "total": total}
