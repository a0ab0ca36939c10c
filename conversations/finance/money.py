"""An amount that stands alone, as in a form's box or a tool's argument."""

from decimal import Decimal
from typing import NamedTuple

from conversations.finance.currencies import DECIMALS
from conversations.finance.spelling import Unclear

LONGEST = 48


class Money(NamedTuple):
    amount: Decimal
    currency: str

    def __str__(self) -> str:
        return f"{self.amount:,.{DECIMALS.get(self.currency, 2)}f} {self.currency}".strip()


def parse_amount(text: str) -> Decimal:
    """The number alone. A currency beside it is allowed, and a minus sign is kept."""
    return split(text)[0]


def split(text: str) -> tuple[Decimal, list[str]]:
    """The number, and the currency signs around it."""
    # The models import this module, and most processes never read an amount.
    from conversations.finance.figures import Kind, read_figure

    if len(text) > LONGEST:
        raise Unclear("That is too long for an amount. Write one number, such as 1,234.50.")
    figure = read_figure(text, Kind.AMOUNT)
    if not figure or figure.kind != Kind.AMOUNT:
        raise Unclear(f"“{text.strip()}” is not an amount. Write one number, such as 1,234.50.")
    return figure.value, list(figure.signs)
