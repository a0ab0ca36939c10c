"""The lines of a table that are balances and totals, and no transactions."""

import datetime
from decimal import Decimal

from conversations.features.ledger.reading.dates import is_date
from conversations.features.ledger.reading.statement import Row
from conversations.features.ledger.reading.tables import labels
from conversations.features.ledger.reading.tables.entries import Entries
from conversations.features.ledger.reading.tables.signs import Amounts
from conversations.features.ledger.reading.tables.titles import balances_in


class Summaries:
    def __init__(self, entries: Entries, amounts: Amounts, balances: Amounts) -> None:
        self.entries, self.amounts, self.balances = entries, amounts, balances
        self.kinds = {place: labels.summary(label) for place, label in entries.labels.items()}
        """By place, keys of SUMMARIES."""
        for place in self._shops():
            del self.kinds[place]

    def ends(
        self, rows: list[Row], dates: list[datetime.date | None]
    ) -> tuple[Decimal | None, Decimal | None]:
        """The opening and the closing balance, as the file signs them."""
        first, last = rows[0].date, rows[-1].date
        openings, closings = [], []
        for place, kind in self.kinds.items():
            balance, day = self.balances[place], dates[place]
            if (value := self.amounts[place] if balance is None else balance) is None:
                continue
            if kind == "opening" and (day or first) <= first:
                openings.append(value)
            elif kind == "closing" and (day or last) >= last:
                closings.append(value)
        footers = [line for place, line in self.entries.odd.items() if place in self.kinds]
        stated = balances_in([*self.entries.table.titles, *footers], rows[0].currency)
        opening = openings[0] if openings else stated.get("opening")
        if closings:
            return opening, closings[-1]
        # Alone, a title's balance may be of a later day.
        return opening, None if opening is None else stated.get("closing")

    def _shops(self) -> list[int]:
        """A dated "Total" that is no sum of the rows is a filling station."""
        entries = self.entries
        doubted = [
            place
            for place, label in entries.labels.items()
            if labels.may_be_a_shop(label) and is_date(entries.cells["date"][place])
        ]
        if not doubted:
            return []
        rest = [a for place, a in enumerate(self.amounts) if a and place not in self.kinds]
        out, into = -sum(a for a in rest if a < 0), sum(a for a in rest if a > 0)
        sums = {0, out, into, abs(into - out)} if len(rest) > 1 else {0}
        closing_places = (0, len(entries) - 1) if "opening" in self.kinds.values() else ()
        return [
            place
            for place in doubted
            if abs(self.amounts[place] or 0) not in sums
            and not (self.kinds[place] == "closing" and place in closing_places)
        ]
