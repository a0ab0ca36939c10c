"""From one table's cells to rows, or to the question that they leave."""

import datetime
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal
from functools import cached_property
from itertools import pairwise

from conversations.features.ledger.reading import currency, labels, signs, words
from conversations.features.ledger.reading.amounts import decimal_mark, figure, signed
from conversations.features.ledger.reading.balances import agreement, reconcile
from conversations.features.ledger.reading.dates import from_serial, is_date, read_dates
from conversations.features.ledger.reading.entries import MONEY, Entries
from conversations.features.ledger.reading.ordering import best_order
from conversations.features.ledger.reading.profiles import MOST
from conversations.features.ledger.reading.question import question
from conversations.features.ledger.reading.signs import SAMPLED, Amounts
from conversations.features.ledger.reading.statement import (
    Answers,
    DateOrder,
    Reading,
    Row,
    Sign,
    Skipped,
)
from conversations.features.ledger.reading.titles import account_in, balances_in, dates_in
from conversations.finance.currencies import DECIMALS

ORDERS_IN_HEADINGS: dict[DateOrder, str] = {"DMY": r"^[^y]*dd\W?mm", "MDY": r"^[^y]*mm\W?dd"}
SUMMARY = "It is a balance or a total, and no transaction."


class TableReader:
    def __init__(self, entries: Entries, answers: Answers, other_dates: Iterable[str]) -> None:
        self.entries, self.answers, self.other_dates = entries, answers, other_dates
        self.table, self.cells = entries.table, entries.cells
        self.roles = entries.columns.roles
        self.count = len(entries.numbers)
        self.sign: Sign | None = None
        """What the file's one column of amounts was taken to mean."""
        self._symbols: dict[int, str] = {}
        self._is_marked = False

    def read(self) -> Reading:
        is_open = {
            "columns": not self.entries.columns.is_settled,
            "currency": not all(self.currencies),
            "dateOrder": self.dates is None,
            "sign": self.amounts is None,
        }
        if any(is_open.values()):
            needs = [need for need in is_open if is_open[need]]
            raise question(needs, self.table.layout, self.table.header, self.table.sample)
        assert self.dates is not None
        assert self.amounts is not None
        rows, skipped = self._rows(self.dates, self.amounts)
        if not rows:
            return Reading([], self.table.layout, skipped)
        (fit, order), (fit_as_debt, order_as_debt) = best_order(rows), best_order(rows, -1)
        is_debt = fit_as_debt > max(fit, 0.5)
        if is_debt:
            rows = [row._replace(balance=row.balance and -row.balance) for row in rows]
        rows = (order_as_debt if is_debt else order)(rows)
        reconciliation = reconcile(rows, *self._ends(rows, is_debt))
        if reconciliation and reconciliation.agrees:
            skipped = [line for line in skipped if line.reason != SUMMARY]
        return Reading(rows, self.table.layout, skipped, reconciliation, self.is_card)

    @property
    def settled(self) -> Answers:
        """For the file's other tables."""
        return replace(self.answers, currency=self.currencies[0], sign=self.sign)

    @cached_property
    def dates(self) -> list[datetime.date | None] | None:
        if "date" not in self.roles:
            return []
        heading = self.roles["date"].heading.lower()
        stated = [order for order, form in ORDERS_IN_HEADINGS.items() if re.search(form, heading)]
        others = [*self.other_dates, *dates_in(self.table.titles)]
        others += [c for p in self.entries.columns.profiles if p.holds_dates for c in set(p.cells)]
        cells = _filled_down([from_serial(cell) for cell in self.cells["date"]], self.entries)
        return read_dates(cells, stated[0] if stated else self.answers.date_order, others)

    @cached_property
    def _stated_currency(self) -> str:
        money = [self.roles[role] for role in MONEY if role in self.roles]
        return currency.in_headings(profile.heading for profile in money)

    @cached_property
    def _usual_currency(self) -> str:
        """Of a row that names none."""
        named = {currency.codes_in(cell) for cell in set(self.cells.get("currency", ()))}
        if not named:
            money = [self.roles[role] for role in MONEY if role in self.roles]
            samples = money or [p for p in self.entries.columns.profiles if p.holds_figures]
            symbols = Counter(f.symbol for p in samples for f in map(figure, p.filled) if f)
            # One amount in dollars says nothing of the many without a sign.
            named = {currency.codes_in(s) for s in symbols if symbols[s] * 3 >= symbols[""]}
        codes = {code for found in named for code in found}
        return (
            self._stated_currency
            or (codes.pop() if len(codes) == 1 else "")
            or currency.in_titles(self.table.titles)
            or self.answers.currency
        )

    @cached_property
    def currencies(self) -> list[str]:
        _ = self._figures  # Which notes the symbols.
        usual = self._usual_currency
        column = None if self._stated_currency else self.cells.get("currency")
        found = []
        for place in range(self.count):
            codes = currency.codes_in(self._symbols.get(place, ""))
            if len(codes) != 1 and column:
                codes = currency.codes_in(column[place])
            found.append(codes[0] if len(codes) == 1 else usual)
        # A footer needs no currency.
        known = next(filter(None, found), "")
        for place in self.entries.odd.keys() | self.entries.labels.keys():
            found[place] = found[place] or known
        return found

    @cached_property
    def _figures(self) -> dict[str, Amounts]:
        """As the file signs them."""
        roles = [role for role in MONEY if role in self.cells]
        figures = {role: [figure(cell) for cell in self.cells[role]] for role in roles}
        mark = decimal_mark((f for role in roles for f in figures[role]), self._usual_currency)
        for role in figures.keys() - {"balance", "fee"}:
            self._symbols |= {n: f.symbol for n, f in enumerate(figures[role]) if f and f.symbol}
        ways = {-2 if f.minus else f.direction for f in figures.get("amount", ()) if f}
        self._is_marked = -1 in ways or (1 in ways and -2 not in ways)
        return {role: signed(figures.pop(role), mark) for role in roles}

    @cached_property
    def amounts(self) -> Amounts | None:
        """Negative for money out. None if that is open."""
        nothing: Amounts = [None] * self.count
        if "amount" not in self._figures:
            debits, credits = (self._figures.get(role, nothing) for role in ("debit", "credit"))
            return signs.from_two_columns(debits, credits)
        amounts = self._figures["amount"]
        if "direction" in self.cells:
            return signs.from_direction(amounts, self.cells["direction"])
        if self._is_marked:
            return amounts
        own = [None if n in self.entries.labels else a for n, a in enumerate(amounts[:SAMPLED])]
        steps = list(zip(own, self._figures.get("balance", nothing), strict=False))
        adds = max(agreement(steps), agreement(reversed(steps))) >= MOST
        if not any(a < 0 for a in amounts if a) and (moved := self._by_balances(amounts)):
            return moved
        evident = signs.evident_sign(
            own, self.entries.descriptions, is_card=self.is_card, adds_to_balance=adds
        )
        is_proved = adds and not self.is_card and evident == "negative"
        self.sign = evident if is_proved else self.answers.sign or evident
        if not self.sign:
            return None
        return self._less_fees(signs.flipped(amounts) if self.sign == "positive" else amounts)

    def _by_balances(self, sizes: Amounts) -> Amounts | None:
        """Amounts without signs, which a balance follows both up and down."""
        balances = self._figures.get("balance", [])
        places = [place for place, balance in enumerate(balances) if balance is not None]
        for order in (places, places[::-1]):
            moves: Amounts = [None] * self.count
            for before, place in pairwise(order):
                move = (balances[place] or Decimal(0)) - (balances[before] or Decimal(0))
                moves[place] = move if abs(move) == sizes[place] else None
            found = [move for move in moves if move]
            if len(found) >= MOST * len(places) and found and min(found) < 0 < max(found):
                return signs.flipped(moves) if self.is_card else moves
        return None

    def _less_fees(self, amounts: Amounts) -> Amounts:
        """Where the balances show that a fee is charged on top."""
        if not {"fee", "balance"} <= self._figures.keys():
            return amounts
        fees, balances = self._figures["fee"], self._figures["balance"]
        less = [a if a is None or not f else a - abs(f) for a, f in zip(amounts, fees, strict=True)]

        def fit(column: Amounts) -> float:
            steps = list(zip(column, balances, strict=True))
            return max(agreement(steps), agreement(reversed(steps)))

        return less if fit(less) > fit(amounts) else amounts

    @cached_property
    def is_card(self) -> bool:
        above = [*self.table.header, *(c for line in self.table.titles for c in line.cells)]
        return bool(labels.pattern(words.CARDS).search(labels.plain(" ".join(above)))) or any(
            map(signs.pays_a_card, self.entries.descriptions[:SAMPLED])
        )

    def _rows(
        self, dates: list[datetime.date | None], amounts: Amounts
    ) -> tuple[list[Row], list[Skipped]]:
        rows, skipped = [], list(self.entries.skipped)
        account = account_in(self.table.titles)
        accounts = self.cells.get("account") or [account] * self.count
        balances = self._figures.get("balance") or [None] * self.count
        last = max((n for n, day in enumerate(dates) if day), default=0)
        for place, (day, amount) in enumerate(zip(dates, amounts, strict=True)):
            if reason := self._fault(place, day, amount):
                is_footer = place > last and not self._has_figures(place)
                if not is_footer and (day or place not in self._summaries):
                    skipped.append(self.entries.skip(place, reason))
            elif day and amount is not None:
                text, code = self.entries.descriptions[place], self.currencies[place]
                rows.append(Row(day, amount, code, text, accounts[place], balances[place]))
        return rows, sorted(skipped)

    def _has_figures(self, place: int) -> bool:
        line = self.entries.odd.get(place)
        return not line or any(figure(cell) for cell in line.cells)

    def _fault(self, place: int, day: datetime.date | None, amount: Decimal | None) -> str:
        if place in self._summaries:
            return SUMMARY
        if "status" in self.cells and labels.is_not_booked(status := self.cells["status"][place]):
            return f"Its status is “{status}”, so the bank has not booked it."
        if not day:
            return "It has no date that can be read."
        for role in ("amount", "debit", "credit"):
            cell = self.cells[role][place] if role in self.cells else ""
            if cell and self._figures[role][place] is None and any(map(str.isdigit, cell)):
                return f"“{cell[:40]}” is not an amount, or can be read in two ways."
        if amount is None:
            is_written = self._figures.get("amount") and self._figures["amount"][place]
            return (
                "It does not show if the money came or went." if is_written else "It has no amount."
            )
        if amount != round(amount, max(DECIMALS.get(self.currencies[place], 2), 2)):
            return f"Its amount has more decimals than {self.currencies[place]} has."
        return ""

    @cached_property
    def _summaries(self) -> dict[int, str]:
        """By place, the kind of each line that is a balance or a total."""
        named = self.entries.labels
        kinds = {place: labels.summary(label) for place, label in named.items()}
        doubted = [
            place
            for place, label in named.items()
            if labels.may_be_a_shop(label) and is_date(self.cells["date"][place])
        ]
        if doubted and self.amounts:
            rest = [a for n, a in enumerate(self.amounts) if a and n not in named]
            out, into = -sum(a for a in rest if a < 0), sum(a for a in rest if a > 0)
            sums = {out, into, abs(into - out)} if len(rest) > 1 else set()
            closes = "opening" in kinds.values()
            for place in doubted:
                amount = self.amounts[place]
                is_closing = closes and kinds[place] == "closing" and place in (0, self.count - 1)
                if amount and abs(amount) not in sums and not is_closing:
                    del kinds[place]
        return kinds

    def _ends(self, rows: list[Row], is_debt: bool) -> tuple[Decimal | None, Decimal | None]:
        """The opening and the closing balance."""
        assert self.dates is not None
        assert self.amounts is not None
        found: dict[str, list[tuple[datetime.date, Decimal]]] = {"opening": [], "closing": []}
        balances = self._figures.get("balance")
        for place, kind in self._summaries.items():
            value = balances[place] if balances else None
            value = self.amounts[place] if value is None else value
            day = self.dates[place] or rows[0 if kind == "opening" else -1].date
            is_at_end = day <= rows[0].date if kind == "opening" else day >= rows[-1].date
            if kind in found and value is not None and is_at_end:
                found[kind].append((day, value))
        footers = [line for n, line in self.entries.odd.items() if n in self._summaries]
        stated = balances_in([*self.table.titles, *footers], rows[0].currency)
        opening = found["opening"][0][1] if found["opening"] else stated.get("opening")
        closing = found["closing"][-1][1] if found["closing"] else None
        if closing is None and opening is not None:  # Alone, a title's may be of a later day.
            closing = stated.get("closing")
        if opening is not None and closing is not None and not balances:
            is_debt = opening != closing and opening - closing == sum(row.amount for row in rows)
        return (opening and -opening, closing and -closing) if is_debt else (opening, closing)


def _filled_down(days: list[str], entries: Entries) -> list[str]:
    """Some statements write each date once, beside the first row of the day."""
    blanks = [n for n, day in enumerate(days) if not day and n not in entries.labels]
    written = (
        [day for n, day in enumerate(days) if day and n not in entries.labels] if blanks else []
    )
    inner = [n for n in blanks if n + 1 < len(days) and days[n + 1]]
    if len(inner) > 1 and len(set(written)) == len(written):
        for place in blanks:
            if place and entries.descriptions[place]:
                days[place] = days[place - 1]
    return days
