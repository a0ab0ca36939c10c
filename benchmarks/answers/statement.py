"""A made-up bank statement, and the right answers about it, worked out without the product."""

import random
from collections import Counter
from datetime import date, timedelta
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from benchmarks.answers.cases import Rows

FIRST, LAST, TODAY = date(2024, 7, 1), date(2025, 11, 15), date(2025, 11, 18)
# Merchant: the bank's words, its group, its chance on any day, and its least and most in cents.
CASUAL = {
    "Starbucks": ("STARBUCKS STORE #{n}", "coffee", 0.35, 350, 790),
    "Blue Bottle": ("SQ *BLUE BOTTLE COFFEE {n}", "coffee", 0.1, 450, 900),
    "Safeway": ("SAFEWAY #{n}", "groceries", 0.18, 1800, 11000),
    "Trader Joe": ("TRADER JOE'S #{n}", "groceries", 0.1, 1500, 8000),
    "Chipotle": ("CHIPOTLE {n}", "eating out", 0.12, 1100, 2600),
    "McDonald": ("MCDONALD'S F{n}", "eating out", 0.08, 600, 1500),
    "Uber": ("UBER *TRIP {n}", "transport", 0.12, 900, 3800),
    "Shell": ("SHELL OIL {n}", "transport", 0.08, 3000, 6200),
    "Amazon": ("AMAZON.COM*{n}", "shopping", 0.1, 800, 16000),
    "CVS": ("CVS/PHARMACY #{n}", "health", 0.04, 500, 4200),
}
# Merchant: the bank's words, its group, its day of the month, and its cents.
MONTHLY = {
    "Acme": ("ACME CORP PAYROLL", "income", 25, 420000),
    "Oakwood": ("OAKWOOD APARTMENTS RENT", "housing", 1, -145000),
    "Comcast": ("COMCAST CABLE", "utilities", 9, -7999),
    "Netflix": ("NETFLIX.COM", "subscriptions", 6, -1549),
    "Spotify": ("SPOTIFY USA", "subscriptions", 14, -1199),
}
RISE = "Netflix", date(2025, 6, 1), -1799


class Row(NamedTuple):
    day: date
    cents: int
    text: str
    merchant: str
    group: str


HOLIDAY = [
    Row(date(2025, 5, 8), -64820, "DELTA AIR LINES 0062", "Delta", "travel"),
    Row(date(2025, 5, 19), -91275, "MARRIOTT HOTEL DENVER", "Marriott", "travel"),
]


@cache
def rows() -> list[Row]:
    chance, made = random.Random(0), list(HOLIDAY)
    for day in (FIRST + timedelta(n) for n in range((LAST - FIRST).days + 1)):
        for name, (text, group, odds, least, most) in CASUAL.items():
            if chance.random() < odds:
                words = text.format(n=chance.randint(1000, 9999))
                made.append(Row(day, -chance.randint(least, most), words, name, group))
        for name, (text, group, due, cents) in MONTHLY.items():
            if day.day == due:
                has_risen = name == RISE[0] and day >= RISE[1]
                made.append(Row(day, RISE[2] if has_risen else cents, text, name, group))
    return sorted(made)


def as_csv() -> str:
    lines = (f"{row.day},{row.text},{row.cents / 100:.2f}" for row in rows())
    return "\n".join(["Date,Description,Amount", *lines])


def right_answer(asked: Rows) -> tuple[Decimal | None, list[str]]:
    """The amount that a reply must give first, and the words that it must have."""
    chosen = [
        row
        for row in _chosen(asked.of, asked.during)
        if asked.over < _total([row]) and (asked.under is None or _total([row]) < asked.under)
    ]
    total = _total(chosen)
    match asked.measure:
        case "total":
            return total, []
        case "count":
            return None, [f" {len(chosen)} "]
        case "mean":
            return round(total / len(chosen), 2), []
        case "monthly":
            return round(total / len({(row.day.year, row.day.month) for row in chosen}), 2), []
        case "net":
            return abs(_total(_chosen("income", asked.during)) - total), []
        case "difference":
            gap = total - _total(_chosen(asked.of, asked.against))
            return abs(gap), ["more" if gap > 0 else "less"]
        case "largest" | "latest":
            row = (
                min(chosen, key=lambda row: row.cents) if asked.measure == "largest" else chosen[-1]
            )
            return _total([row]), [row.merchant, f"{row.day.day} {row.day:%B}"]
        case "top group" | "top merchant":
            sums = Counter[str]()
            for row in chosen:
                sums[row.group if asked.measure == "top group" else row.merchant] -= row.cents
            [(name, cents)] = sums.most_common(1)
            return Decimal(cents) / 100, [name]
        case "subscriptions":
            latest = {row.merchant: row for row in _chosen("subscriptions", "")}
            return _total(list(latest.values())), list(latest)
        case "recurring":
            bills = {row.merchant: row for row in _chosen("", "") if row.merchant in MONTHLY}
            return _total(list(bills.values())), list(bills)
        case "rises":
            return Decimal(-RISE[2]) / 100, [RISE[0]]
        case "nothing":
            return None, []
    raise ValueError(f"{asked.measure} is not a measure.")


def _chosen(of: str, during: str) -> list[Row]:
    first, last = during.partition("..")[0], during.rpartition("..")[2]
    return [
        row
        for row in rows()
        if (of in (row.merchant, row.group) if of else row.group != "income")
        if first <= str(row.day) and str(row.day)[: len(last)] <= last
    ]


def _total(chosen: list[Row]) -> Decimal:
    return Decimal(abs(sum(row.cents for row in chosen))) / 100
