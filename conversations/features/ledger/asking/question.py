from datetime import date
from decimal import Decimal
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from conversations.intent.cues import Cues
from conversations.tools.tool import Arguments

from ..selection import LARGEST_BOUND
from .spans import Span

CUES = Cues(__package__)
MOST_SUBJECTS = 4
MOST_LISTED = 20

Ask = Literal[
    "total",
    "count",
    "average",
    "largest",
    "latest",
    "categories",
    "merchants",
    "months",
    "net",
    "compare",
    "subscriptions",
    "recurring",
    "price_rises",
]
OF_REGULAR_PAYMENTS = ("subscriptions", "recurring", "price_rises")
Day = Annotated[date, Field(ge=date(1000, 1, 1), lt=date(3000, 1, 1))]
Size = Annotated[Decimal, Field(ge=0, lt=LARGEST_BOUND)]


class Question(Arguments):
    ask: Ask = "total"
    flow: Literal["spending", "income"] = "spending"
    about: list[Annotated[str, Field(max_length=100)]] = Field(
        [], max_length=MOST_SUBJECTS, description="Categories in English, or merchants"
    )
    first: Day | None = Field(None, description="YYYY-MM-DD")
    last: Day | None = None
    other_first: Day | None = Field(None, description="Of the period to compare with")
    other_last: Day | None = None
    over: Size | None = Field(None, description="Only payments larger than this")
    under: Size | None = None
    per: Literal["day", "week", "month", "year", "transaction"] = "month"
    limit: int = Field(5, ge=1, le=MOST_LISTED)

    @model_validator(mode="after")
    def _periods_run_forwards(self) -> Self:
        for first, last in [(self.first, self.last), (self.other_first, self.other_last)]:
            if bool(first) != bool(last) or (first and last and first > last):
                raise ValueError("A period needs a first and a last day, in that order")
        return self

    @property
    def period(self) -> Span | None:
        return Span(self.first, self.last) if self.first and self.last else None

    @property
    def other_period(self) -> Span | None:
        first, last = self.other_first, self.other_last
        return Span(first, last) if first and last else None
