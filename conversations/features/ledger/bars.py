"""What `ledger/bars.html` draws."""

from collections.abc import Sequence
from dataclasses import dataclass

from .totals import Total


@dataclass(frozen=True)
class Bar:
    total: Total
    length: str
    """In percent of the longest bar in its currency."""


def bars_of(totals: Sequence[Total]) -> list[Bar]:
    longest: dict[str, int] = {}
    for total in totals:
        currency = total.selection.currency
        longest[currency] = max(longest.get(currency, 1), abs(total.mills))
    return [
        Bar(total, f"{100 * abs(total.mills) / longest[total.selection.currency]:.1f}")
        for total in totals
    ]
