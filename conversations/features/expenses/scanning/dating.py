"""The day of the purchase, among the dates that a receipt prints."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta

from conversations.features.expenses.scanning import words
from conversations.finance.dates import calendar_dates
from conversations.finance.spelling import Text, fold

OLDEST_YEARS = 20
TIME = re.compile(r"[012]\d:[0-5]\d(?::[0-5]\d)?|(?<!\d)\d:[0-5]\d")
NUMERIC = re.compile(
    r"(?<![\d/])(?<!\d[.-])(\d{4}|\d\d?) ?([./-]) ?(\d\d?) ?\2 ?(\d{4}|\d\d?)(?!\d|\2\d)"
)
NAMED = re.compile(
    r"(?<!\d)(\d\d?)(?:st|nd|rd|th|er)?[ ./-]*(?:de )?([^\W\d]{3,10})[ .,/'-]*(?:de )?"
    r"(20\d\d|\d\d)(?![\d.,]?\d)"
    r"|([^\W\d]{3,10})[ .]*(\d\d?)(?:st|nd|rd|th)?[ ,']+(20\d\d|(?<=')\d\d)(?!\d)"
)
EAST_ASIAN = re.compile(r"(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?)")


def find(lines: list[str], today: date, order: str) -> date | None:
    # Elsewhere on Earth it may be tomorrow already.
    earliest, latest = today - timedelta(365 * OLDEST_YEARS), today + timedelta(1)
    labelled, timed, bare = [], [], []
    for line in map(fold, lines):
        for label, readings in _dates(TIME.sub(" ", line), today, order):
            possible = {day for day in readings if earliest <= day <= latest}
            if not possible or words.OTHER_DATE.search(label):
                continue
            bare.append(possible)
            if words.DATE.search(label):
                labelled.append(possible)
            elif TIME.search(line):
                timed.append(possible)
    days = next(iter(labelled), None) or _agreed(timed) or _agreed(bare)
    if len(days) > 1:  # The same day may be printed again more clearly.
        days = {day for day in days if {day} in bare}
    return days.pop() if len(days) == 1 else None


def _agreed(dates: list[set[date]]) -> set[date]:
    return set.intersection(*dates) if dates else set()


def _dates(line: str, today: date, order: str) -> Iterator[tuple[str, set[date]]]:
    """Each with the words before it and the days that it can mean."""
    place = 0
    matches = [match for form in (NUMERIC, NAMED, EAST_ASIAN) for match in form.finditer(line)]
    for match in sorted(matches, key=lambda match: match.start()):
        if match.re is NAMED:
            day, month, year = match.group(1, 2, 3) if match[1] else match.group(5, 4, 6)
            spelt = Text.field(f"{day} {month} 20{year[-2:]}")
            days = {d for hit in calendar_dates(spelt, today) for d in hit.meaning}
        elif match.re is NUMERIC:
            days = _numeric(match, order)
        else:
            days = _day(*match.groups())
        if days:
            yield line[place : match.start()], days
            place = match.end()


def _numeric(match: re.Match[str], order: str) -> set[date]:
    first, mark, second, third = match.groups()
    if len(first) == 4 or (order == "ymd" and len(third) < 4):
        return _day(first, second, third)
    day_first, month_first = _day(third, second, first), _day(third, first, second)
    if order == "mdy":
        return month_first or day_first
    if order == "dmy" or mark == ".":
        return day_first or month_first
    return day_first | month_first


def _day(year: str, month: str, day: str) -> set[date]:
    with suppress(ValueError):
        return {date(int(year) + (2000 if len(year) == 2 else 0), int(month), int(day))}
    return set()
