"""Dates as people say them. A small model cannot be trusted to count days."""

from dataclasses import dataclass
from datetime import date
from itertools import chain

from conversations.finance.reading.date_words import FILLER
from conversations.finance.reading.dates import calendar_dates, relative_dates
from conversations.finance.spelling import Hit, Text, Unclear

LONGEST = 80
MOST_LISTED = 3


@dataclass(frozen=True)
class FoundDate:
    text: str
    start: int
    end: int
    readings: tuple[date, ...]
    doubt: str = ""

    @property
    def value(self) -> date:
        if self.doubt:
            raise Unclear(self.doubt)
        return self.readings[0]


def parse_date(text: str, today: date) -> date:
    """A weekday, or a date without a year, is the latest such day."""
    if len(text) <= LONGEST:
        field = Text.field(text)
        for found in _dates(field, today):
            if FILLER.fullmatch(field.without(found.start, found.end)):
                return found.value
    raise Unclear(f"“{text[:40]}” is not a date. Write it like {today}, or “yesterday”.")


def find_dates(text: str, today: date) -> list[FoundDate]:
    """The dates in running text, in order. What is more often something else is passed over."""
    return _dates(Text.running(text), today)


def _dates(text: Text, today: date) -> list[FoundDate]:
    hits = chain(calendar_dates(text, today), relative_dates(text, today))
    kept: list[Hit[set[date]]] = []
    for hit in sorted(hits, key=lambda hit: (hit.start, -hit.end)):
        if not kept or hit.start >= kept[-1].end:
            kept.append(hit)
        elif hit.end > kept[-1].end:  # As in "25 Dec 15".
            kept[-1] = Hit(kept[-1].start, hit.end, kept[-1].meaning | hit.meaning)
    return [_found(text, hit) for hit in kept]


def _found(text: Text, hit: Hit[set[date]]) -> FoundDate:
    written, days = text.written[hit.start : hit.end], tuple(sorted(hit.meaning))
    if len(days) > MOST_LISTED:
        meanings = f"several days from {days[0]} to {days[-1]}"
    else:
        meanings = " or ".join(map(str, days))
    doubt = f"{written[:LONGEST]} can mean {meanings}. Say which." if len(days) > 1 else ""
    return FoundDate(written, hit.start, hit.end, days, doubt)
