"""The figures of a table as it signs them, and their currencies."""

from collections import Counter

from conversations.features.ledger.reading.amounts import decimal_mark, figure, signed
from conversations.features.ledger.reading.tables.currency import codes_in, in_headings, in_titles
from conversations.features.ledger.reading.tables.entries import AMOUNTS, MONEY, Entries
from conversations.features.ledger.reading.tables.signs import Amounts


class Figures:
    def __init__(self, entries: Entries, answered_currency: str) -> None:
        self.entries = entries
        found = {
            role: [figure(cell) for cell in cells]
            for role, cells in entries.cells.items()
            if role in MONEY
        }
        headed = in_headings(entries.columns.roles[role].heading for role in found)
        usual = headed or self._shown() or in_titles(entries.table.titles) or answered_currency
        column = [] if headed else entries.cells.get("currency", [])
        self.currencies = [_one(cell) or usual for cell in column] or [usual] * len(entries)
        """Empty where it is open."""
        for role in found.keys() & AMOUNTS:
            for place, each in enumerate(found[role]):
                if each and each.symbol:
                    self.currencies[place] = _one(each.symbol) or self.currencies[place]
        ways = {"-" if f.minus else f.direction for f in found.get("amount", ()) if f}
        self.is_marked = -1 in ways or (1 in ways and "-" not in ways)
        """Whether the amounts say CR or DR themselves."""
        main_currency = Counter(self.currencies).most_common(1)[0][0] if len(entries) else ""
        mark = decimal_mark((each for own in found.values() for each in own), main_currency)
        self.by_role = {role: signed(found.pop(role), mark) for role in list(found)}

    def __getitem__(self, role: str) -> Amounts:
        return self.by_role.get(role) or [None] * len(self.entries)

    @property
    def lack_currency(self) -> bool:
        """A footer needs none."""
        entries = self.entries
        lacking = {place for place, code in enumerate(self.currencies) if not code}
        return bool(lacking - entries.odd.keys() - entries.labels.keys())

    def _shown(self) -> str:
        """The one currency that the rows name, for those that name none."""
        columns = self.entries.columns
        names = set(self.entries.cells.get("currency", ()))
        if not names:
            money = [profile for role, profile in columns.roles.items() if role in MONEY]
            money = money or [profile for profile in columns.profiles if profile.holds_figures]
            symbols = Counter(f.symbol for p in money for f in map(figure, p.filled) if f)
            # One amount in euros says nothing of the many without a sign.
            names = {symbol for symbol in symbols if symbols[symbol] * 3 >= symbols[""]}
        codes = {code for name in names for code in codes_in(name)}
        return codes.pop() if len(codes) == 1 else ""


def _one(name: str) -> str:
    codes = codes_in(name)
    return codes[0] if len(codes) == 1 else ""
