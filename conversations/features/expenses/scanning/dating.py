"""The day of the purchase, among the dates that a receipt prints."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta
from statistics import multimode

from conversations.features.expenses.scanning import words
from conversations.finance.dates import calendar_dates
from conversations.finance.spelling import Text, fold

OLDEST_YEARS = 20
DOUBTFUL, BARE, TIMED, LABELLED = range(4)
TIME = re.compile(r"[012]\d:[0-5]\d(?::[0-5]\d)?|(?<!\d)\d:[0-5]\d")
YEAR_RUN_INTO_TIME = re.compile(r"(?<=[ ./-]20\d\d)(?=\d\d?:[0-5]\d)")
NUMERIC = re.compile(
    r"(?<![\d/])(?<!\d\.)(?!(?<=\d-)\d+[.-])"
    r"(\d{4}|\d\d?) ?([./-]) ?(\d\d?) ?\2 ?(\d{4}|\d\d?)(?!\d|\2\d)"
)
# Printed without marks, or with marks too faint to read.
COMPACT = re.compile(
    r"(?<![\w./#-])(?:(20\d\d)([01]\d)([0-3]\d)|([0-3]\d)[ ./-]?([0-3]\d)[ ./-]?(20\d\d))(?![\w/-])"
)
MONTH = r"(?P<month>[^\W\d]{3,10})"
DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er)?"
# Each only looks ahead, since what seems a date in "chk 12 sun 04 mar 2018" overlaps the real one.
NAMED = [
    re.compile(
        rf"(?<!\d)(?={DAY}[ ./-]*(?:de )?{MONTH}[ .,/'-]*(?:de )?"
        r"(?P<year>20\d\d|\d\d(?![ ,]+20\d\d\b))(?![\d.,]?\d))"
    ),
    re.compile(rf"(?<![^\W\d])(?={MONTH}[ ./-]*{DAY}[ ,'/-]+(?P<year>20\d\d|(?<=')\d\d)(?!\d))"),
    re.compile(rf"(?<!\d)(?=(?P<year>20\d\d)[./-]{MONTH}[./-]{DAY}(?!\d))"),
]
EAST_ASIAN = re.compile(r"(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?)")


def find(lines: list[str], today: date, order: str) -> date | None:
    # Elsewhere on Earth it may be tomorrow already.
    earliest, latest = today - timedelta(365 * OLDEST_YEARS), today + timedelta(1)
    lines = [YEAR_RUN_INTO_TIME.sub(" ", fold(line)) for line in lines]
    order = order or _order_shown(lines)
    ranked = []
    for line in lines:
        text, start = TIME.sub(" ", line), 0
        for match, readings in sorted(_dates(text, today, order), key=lambda one: one[0].start()):
            label, start = text[start : match.start()], match.end()
            possible = {day for day in readings if earliest <= day <= latest}
            if possible and not words.OTHER_DATE.search(label):
                ranked.append((_rank(match, label, line), possible))
    best = max((rank for rank, _ in ranked), default=0)
    likeliest = [days for rank, days in ranked if rank == best]
    days = _most_printed(likeliest[:1] if best == LABELLED else likeliest)
    if len(days) > 1 and days in likeliest:  # The same day may be printed again more clearly.
        days = {day for day in days if any(other == {day} for _, other in ranked)}
    return days.pop() if len(days) == 1 else None


def agreed(readings: list[str]) -> str:
    """Of one text's readings, the first with the commonest date. A tie leaves the date out."""
    dates = [tuple(NUMERIC.findall(text)) for text in readings]
    commonest = multimode(filter(None, dates))
    if len(commonest) == 1:
        return readings[dates.index(commonest[0])]
    return NUMERIC.sub(" ", readings[0])


def _rank(match: re.Match[str], label: str, line: str) -> int:
    if match.re is COMPACT:
        return DOUBTFUL
    if words.DATE.search(label):
        return LABELLED
    if TIME.search(line):
        return TIMED
    # As short as 5-1-12, it may be a house number or an article's.
    return DOUBTFUL if match.re is NUMERIC and len(match[0]) < len("05-01-12") else BARE


def _most_printed(dates: list[set[date]]) -> set[date]:
    counts = Counter(day for days in dates for day in days)
    most = max(counts.values(), default=0)
    return {day for day, count in counts.items() if count == most}


def _order_shown(lines: list[str]) -> str:
    """A 25 in "return by 03/25/2018" says where this till puts the day."""
    orders = {
        "dmy" if _day(year, second, first) else "mdy"
        for first, _, second, year in NUMERIC.findall("\n".join(lines))
        if len(first) < 4 and bool(_day(year, second, first)) != bool(_day(year, first, second))
    }
    return orders.pop() if len(orders) == 1 else ""


def _dates(line: str, today: date, order: str) -> Iterator[tuple[re.Match[str], set[date]]]:
    """Each with the days that it can mean."""
    for match in NUMERIC.finditer(line):
        yield match, _numeric(match[1], match[2], match[3], match[4], order)
    for match in EAST_ASIAN.finditer(line):
        yield match, _day(*match.groups())
    for match in (match for form in NAMED for match in form.finditer(line)):
        spelt = Text.field(f"{match['day']} {match['month']} 20{match['year'][-2:]}")
        if days := {day for hit in calendar_dates(spelt, today) for day in hit.meaning}:
            yield match, days
    for match in COMPACT.finditer(line):
        first, second, third = filter(None, match.groups())
        if not NUMERIC.search(line) and not words.NUMBERED.search(line[: match.start()]):
            yield match, _numeric(first, "", second, third, order)


def _numeric(first: str, mark: str, second: str, third: str, order: str) -> set[date]:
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
