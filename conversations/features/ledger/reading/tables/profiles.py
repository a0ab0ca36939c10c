"""What one column of a table's sample holds."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from conversations.features.ledger.reading.amounts import decimal_mark, figure, signed
from conversations.features.ledger.reading.dates import from_serial, is_date
from conversations.features.ledger.reading.tables import labels
from conversations.features.ledger.reading.tables.currency import codes_in
from conversations.files.errors import Unreadable

MOST = 0.6
MONEY = {"amount", "debit", "credit", "balance"}
CODE = re.compile(r"0\d+|\d{10,}")


@dataclass(eq=False)
class Profile:
    place: int
    heading: str
    cells: list[str]

    @cached_property
    def meanings(self) -> frozenset[str]:
        return labels.meanings(self.heading)

    @cached_property
    def filled(self) -> list[str]:
        """Some banks put a dash where there is nothing."""
        return [cell for cell in self.cells if cell.strip("-–— ")]

    def share(self, test: Callable[[str], object]) -> float:
        return sum(bool(test(cell)) for cell in self.filled) / (len(self.filled) or 1)

    @cached_property
    def holds_dates(self) -> bool:
        if "date" in self.meanings:
            return self.share(lambda cell: is_date(from_serial(cell))) >= 0.5
        return self.share(is_date) >= MOST

    @cached_property
    def holds_figures(self) -> bool:
        needed = 0.5 if self.meanings & MONEY else MOST
        return not self.holds_dates and self.share(figure) >= needed

    @cached_property
    def holds_currencies(self) -> bool:
        return self.share(codes_in) > 0.9

    @cached_property
    def holds_text(self) -> bool:
        is_other = self.holds_dates or self.holds_figures or self.holds_currencies
        return not is_other and self.share(lambda cell: any(map(str.isalpha, cell))) > 0

    @cached_property
    def money(self) -> str:
        """Which figure its heading names: one of MONEY, "fee", "other" or none."""
        found = self.meanings
        if (self.filled and not self.holds_figures) or found & {"date", "other figure"}:
            return "other"
        if {"debit", "credit"} <= found and "balance" not in found:
            return "amount"
        kinds = ("balance", "fee", "debit", "credit", "amount")
        return next((kind for kind in kinds if kind in found), "")

    @cached_property
    def amounts(self) -> list[Decimal | None]:
        figures = [figure(cell) for cell in self.cells]
        try:
            return signed(figures, decimal_mark(figures, ""))
        except Unreadable:  # Either mark will do for comparing columns.
            return signed(figures, ".")

    @cached_property
    def used(self) -> set[int]:
        """The rows in which it is not zero."""
        return {row for row, amount in enumerate(self.amounts) if amount}

    @cached_property
    def looks_like_money(self) -> bool:
        """Whether it has what a reference number has not: cents, a sign or a currency."""
        figures = filter(None, map(figure, self.filled))
        return any(f.mark or f.doubt or f.minus or f.direction or f.symbol for f in figures)

    @cached_property
    def looks_like_codes(self) -> bool:
        counts_up = self.cells == [str(row + 1) for row in range(len(self.cells))]
        return counts_up or self.share(CODE.fullmatch) > 0.3
