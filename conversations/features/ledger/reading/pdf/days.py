"""The entries' dates, whose year may be only in the heading."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from statistics import median_low

from conversations.features.ledger.reading.dates import (
    is_date,
    read_dates,
    readings,
    without_time,
)
from conversations.features.ledger.reading.pdf import wording
from conversations.features.ledger.reading.pdf.entries import Entry
from conversations.features.ledger.reading.pdf.fields import with_year
from conversations.features.ledger.reading.pdf.lines import Line
from conversations.features.ledger.reading.statement import DateOrder
from conversations.files.errors import Unreadable
from conversations.finance.spelling import fold

Period = tuple[date, date]

YEAR = re.compile(r"\b20\d\d\b")
MONTH = re.compile(r"\b[^\W\d]{3,10}\.?,? 20\d\d\b")
LOOK_BACK = timedelta(days=270)
"""From a statement's own date, where it gives no period."""
LONGEST_PERIOD = timedelta(days=370)
POSTING = timedelta(days=7)
"""How far a row may be outside the period."""


def days_of(
    entries: Sequence[Entry], heading: Sequence[Line], answer: DateOrder | None
) -> list[date | None] | None:
    """None if the order of day and month is open."""
    written = [(line, found) for line in heading if (found := list(_dates_in(line)))]
    others = [text for _, found in written for text in found]
    cells = [entry.day for entry in entries]
    if all(map(is_date, cells)):
        days = read_dates(cells, answer, others)
        if days is not None or not written:
            return days
    ranked = {}
    orders: tuple[DateOrder, ...] = ("DMY", "MDY")
    for order in orders:
        periods = _periods(written, order) or _periods(written, "MDY" if order == "DMY" else "DMY")
        periods = periods or {0: _period_by_year(heading)}
        own = [
            periods[max((p for p in periods if p <= e.line.page), default=min(periods))]
            for e in entries
        ]
        days = [_nearest(cell, period, order) for cell, period in zip(cells, own, strict=True)]
        rank = (
            sum(map(bool, days)),
            sum(order in readings(without_time(other)) for other in others),
            order == answer,
            all(
                day and end - start != LOOK_BACK and start - POSTING <= day <= end + POSTING
                for day, (start, end) in zip(days, own, strict=True)
            ),
        )
        ranked[order] = rank, days
    (rank, days), (other_rank, other_days) = ranked.values()
    if rank == other_rank and days != other_days:
        return None
    return days if rank >= other_rank else other_days


def _dates_in(line: Line) -> Iterator[str]:
    words = [
        word.strip(":;,()") for word in re.split(r"\s+|(?<=\d{4})[-–](?=\w{2}\W?\w)", line.text)
    ]
    words = line.text.split() if re.search(r"\d{4}-\d\d-\d\d", line.text) else words
    for place, word in enumerate(words):
        if YEAR.search(word) or re.search(r"(?:^|\D)\d\d$", word):
            texts = (" ".join(words[max(place - back, 0) : place + 1]) for back in (0, 2, 4))
            # Three bare numbers are seldom a date.
            dates = (t for t in texts if not t.replace(" ", "").isdigit() and is_date(t))
            if found := next(dates, None):
                yield found


def _periods(written: Sequence[tuple[Line, list[str]]], order: DateOrder) -> dict[int, Period]:
    """By the page on which each is given. Failing any, the months up to the statement's date."""
    periods: dict[int, Period] = {}
    labelled, every = [], []
    for line, texts in written:
        days = [day for text in texts if (day := readings(without_time(text)).get(order))]
        if len(days) == 2 and timedelta(0) < days[1] - days[0] < LONGEST_PERIOD:
            periods.setdefault(line.page, (days[0], days[1]))
        every += days
        if wording.STATEMENT.search(fold(line.text)):
            labelled += days
    if periods or not every:
        return periods
    end = labelled[0] if labelled else median_low(every)
    return {0: (end - LOOK_BACK, end)}


def _period_by_year(heading: Sequence[Line]) -> Period:
    text = "\n".join(line.text for line in heading)
    for month in MONTH.findall(text):
        if end := readings(f"28 {month}").get("DMY"):
            return end - LOOK_BACK, end
    if not (year := YEAR.search(text)):
        raise Unreadable(
            "The statement does not show the year of its dates. "
            "Download it as CSV or OFX, and add that."
        )
    end = date(int(year[0]), 12, 31)
    return end - LOOK_BACK, end


def _nearest(day: str, period: Period, order: DateOrder) -> date | None:
    start, end = period
    if is_date(day):
        return readings(without_time(day)).get(order)
    found = (
        readings(with_year(day, year)).get(order) for year in range(end.year - 1, end.year + 2)
    )
    return min(filter(None, found), key=lambda day: max(start - day, day - end), default=None)
