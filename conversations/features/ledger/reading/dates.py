"""A column of dates, which all put the day, the month and the year in one order."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date, timedelta
from functools import cache, lru_cache

from conversations.features.ledger.reading.statement import DateOrder
from conversations.finance.reading import cldr
from conversations.finance.spelling import fold, tidy

Readings = dict[DateOrder, date]

ORDERS: tuple[DateOrder, ...] = ("DMY", "MDY", "YMD")
YEARS = range(1970, 2070)
LONGEST = 60
TIME = re.compile(
    r"(?:(?<=\d)T|(?<!\d))\d\d?[:h]\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]\.?m\.?)?"
    r" ?(?:[a-z]{1,4}$|(?:gmt|utc)?[+-]\d\d(?::?\d\d)?$)?",
    re.IGNORECASE,
)
PACKED = re.compile(r"(\d{8})(?: ?t?\d{6}(?:\.\d+)?(?:\[.*\])?)?")
SERIAL = re.compile(r"([34]\d{4}|5[0-4]\d{3})(?:[.,]\d+)?")
PART = re.compile(r"\d+|[^\d\s.,/'\-年月日년월일]+")
FILLERS = {"st", "nd", "rd", "th", "er", "of", "de", "del", "at", "г", "r", "上午", "下午"}


def read_dates(
    cells: Sequence[str], answer: DateOrder | None = None, others: Iterable[str] = ()
) -> list[date | None] | None:
    """Each cell's date, or None for a cell without one. None for all if the order is open.

    `others` are dates from elsewhere in the file, which may show the order.
    """
    days = [without_time(cell) for cell in cells]
    found = {day: readings(day) for day in set(days)}
    orders = _fitting(list(found.values()), ORDERS)
    orders = _fitting([readings(without_time(other)) for other in others], orders)
    if answer in orders:
        orders = [answer]
    elif "YMD" in orders:
        # 05/01/24, 09/01/24 and 11/01/24 are not of the years 2005, 2009 and 2011.
        years = {o: len({day[o].year for day in found.values() if o in day}) for o in orders}
        orders = [order for order in orders if years[order] == min(years.values())]
    if any(len({day.get(order) for order in orders}) > 1 for day in found.values()):
        return None
    return [found[day].get(orders[0]) for day in days]


def is_date(cell: str) -> bool:
    return len(cell) <= LONGEST and bool(readings(without_time(cell)))


def from_serial(cell: str) -> str:
    """A spreadsheet shows a date that has lost its format as a count of days."""
    serial = SERIAL.fullmatch(cell)
    return str(date(1899, 12, 30) + timedelta(int(serial[1]))) if serial else cell


def without_time(cell: str) -> str:
    return TIME.sub("", cell) if ":" in cell and len(cell) <= LONGEST else cell


@lru_cache(maxsize=4096)
def readings(day: str) -> Readings:
    """What a date without a time means in each order that it can be in."""
    if len(day) > LONGEST:
        return {}
    day = fold(tidy(day))
    if packed := PACKED.fullmatch(day):
        digits = packed[1]
        if year_first := _numeric(digits[:4], digits[4:6], digits[6:]):
            return year_first
        return _numeric(digits[:2], digits[2:4], digits[4:])
    parts = [part for part in PART.findall(day) if part not in FILLERS]
    if len(parts) == 4:
        # Not all at once, since the Spanish "mar" is both Tuesday and March.
        parts = next((parts[:n] + parts[n + 1 :] for n in (0, 3) if _is_weekday(parts[n])), parts)
    if len(parts) != 3:
        return {}
    if all(map(str.isdecimal, parts)):
        marks = re.findall(r"(?<=\d)[.,/\- ](?= ?\d)", day)
        is_amount = "," in marks or len(set(marks)) > 1
        return {} if is_amount else _numeric(*parts)
    return _named(*parts)


def _fitting(days: list[Readings], orders: Sequence[DateOrder]) -> list[DateOrder]:
    """The order that fits the most days, and any with too many days of its own to be slips."""
    fits = {order: {n for n, day in enumerate(days) if order in day} for order in orders}
    best = max(fits.values(), key=len)
    return [order for order, own in fits.items() if 3 * len(own - best) >= len(best - own)]


def _numeric(first: str, second: str, third: str) -> Readings:
    if len(first) == 4:
        return _in_any_order(_date(first, second, third))
    days = (_date(third, second, first), _date(third, first, second), _date(first, second, third))
    return {order: day for order, day in zip(ORDERS, days, strict=True) if day}


def _named(first: str, second: str, third: str) -> Readings:
    if month := _months().get(first):
        return _in_any_order(_date(third, month, second))
    if month := _months().get(second):
        year, day = (first, third) if len(first) == 4 else (third, first)
        return _in_any_order(_date(year, month, day))
    return {}


def _in_any_order(day: date | None) -> Readings:
    return dict.fromkeys(ORDERS, day) if day else {}


def _date(year: str, month: str, day: str) -> date | None:
    if len(year) in (2, 4) and len(month) <= 2 and len(day) <= 2:
        with suppress(ValueError):
            number = int(year) if len(year) == 4 else YEARS[(int(year) - YEARS.start) % 100]
            return date(number, int(month), int(day)) if number in YEARS else None
    return None


def _is_weekday(word: str) -> bool:
    return word.strip("()") in _weekdays()


@cache
def _weekdays() -> set[str]:
    names = cldr.words("weekdays") + cldr.words("short weekdays")
    return {fold(name) for name, _ in names}


@cache
def _months() -> dict[str, str]:
    """Without the names that mean another month in another language, as "listopad" does."""
    meanings = defaultdict(set)
    for topic in ("months", "short months"):
        for name, number in cldr.words(topic, cldr.FIELD_LANGUAGES):
            meanings[fold(name)].add(number)
    months = {name: str(min(found)) for name, found in meanings.items() if len(found) == 1}
    return months | {"mrz": "3"}
