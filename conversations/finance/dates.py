"""Dates as people say them. A small model cannot be trusted to count days."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import chain

from conversations.finance.currencies import sign_after, sign_before
from conversations.finance.reading import date_words as words
from conversations.finance.reading.date_words import FILLER
from conversations.finance.reading.numerals import numerals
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


# The named groups of one of the forms in `date_words`.
Parts = dict[str, str]
# A year of two digits is at most this far ahead.
YEARS_AHEAD = 50


def calendar_dates(text: Text, today: date) -> Iterator[Hit[set[date]]]:
    """Each with the days that it can mean."""
    if not re.search(r"[\d月]", text.folded):
        return
    vocabulary = words.vocabulary(alone=text.alone)
    for form in vocabulary.forms:
        for match in form.finditer(text.folded):
            parts = {name: part for name, part in match.groupdict().items() if part}
            start, end = match.span()
            # The 2000 of "3 May 2000 EUR" is an amount.
            if "tail" in parts and not text.alone and _ends_a_figure(text, end):
                end = match.start("tail")
                del parts["year"]
            days = _days(parts, vocabulary.months, today)
            if days and (text.alone or _is_meant(text, start, end, parts)):
                yield _with_weekday(text, Hit(start, end, days), has_year="year" in parts)


def _days(parts: Parts, months: dict[str, set[int]], today: date) -> set[date]:
    year = parts.get("year", "")
    if "name" in parts:
        return _existing(year, [(n, int(parts["day"])) for n in months[parts["name"]]], today)
    if "month" in parts:
        return _existing(year, [(_number(parts["month"]), _number(parts["day"]))], today)
    first, second = int(parts["first"]), int(parts["second"])
    if parts["mark"] == "." and "dot" in parts:  # Only those who put the day first write 3.4.
        return _existing(year, [(second, first)], today)
    days = _existing(year, [(first, second), (second, first)], today)
    if len(year) == len(parts["first"]) == 2:
        # Few put a short year first, so that counts only if it is nearer, or in Korean style.
        for day in _existing(parts["first"], [(second, int(year))], today):
            is_nearer = all(abs(day - today) < abs(other - today) for other in days)
            if (is_nearer and abs(day.year - today.year) <= 1) or parts["mark"] == ". ":
                days.add(day)
    return days


def _existing(year: str, months_and_days: Iterable[tuple[int, int]], today: date) -> set[date]:
    days = set()
    for month, day in months_and_days:
        if not year:
            full_year = today.year - ((month, day) > (today.month, today.day))
        elif len(year) == 2:
            full_year = int(year) + (2000 if 2000 + int(year) <= today.year + YEARS_AHEAD else 1900)
        else:
            full_year = int(year)
        with suppress(ValueError):
            days.add(date(full_year, month, day))
    return days


def _number(text: str) -> int:
    return next((int(numeral.digits) for numeral in numerals(text)), 0)


def _is_meant(text: Text, start: int, end: int, parts: Parts) -> bool:
    """Whether running text means a date by it, and not a price, a fraction or a verb."""
    if _starts_a_figure(text, start) or _ends_a_figure(text, end):
        return False
    if "year" in parts or "month" in parts:
        return True
    is_led = bool(words.LEADS.before(text.folded, start))
    if "name" in parts:
        is_marked = is_led or "ordinal" in parts or "of" in parts
        return is_marked or _is_a_month(text, start, end, parts["name"])
    if parts["mark"] == "/":  # Such as 03/04 or 3/25, but not 3/4.
        return is_led or len(parts["first"] + parts["second"]) == 4 or int(parts["second"]) > 12
    return is_led and parts["mark"] == "." and "dot" in parts


def _is_a_month(text: Text, start: int, end: int, name: str) -> bool:
    if name not in words.WEAK or name.title() in text.written[start:end]:
        return True
    is_verb = text.folded.endswith("may", 0, end) and re.match(" [a-z]", text.folded[end : end + 2])
    return name == "may" and not is_verb


def _starts_a_figure(text: Text, start: int) -> bool:
    sign = text.folded[start].isdecimal() and sign_before(text, start)
    return bool(sign and not re.search(r"\d ?$", text.folded[max(sign.start - 2, 0) : sign.start]))


def _ends_a_figure(text: Text, end: int) -> bool:
    if not text.folded[end - 1].isdecimal():
        return False
    if sign := sign_after(text, end):
        return not re.match(r" ?\d", text.folded[sign.end : sign.end + 2])
    return bool(words.UNITS.after(text.folded, end))


def _with_weekday(text: Text, found: Hit[set[date]], *, has_year: bool) -> Hit[set[date]]:
    """A weekday beside a date picks among its readings, and is one more if none fits."""
    if not (weekday := _weekday_beside(text, found)):
        return found
    days = found.meaning
    fitting = {day for day in days if day.weekday() in weekday.meaning}
    if not fitting and not has_year:
        coming = (_existing(str(day.year + 1), [(day.month, day.day)], day) for day in days)
        fitting = {day for day in set().union(*coming) if day.weekday() in weekday.meaning}
    if not fitting:
        name = text.folded[weekday.start : weekday.end]
        if not text.alone and name not in words.vocabulary(alone=False).everyday_weekdays:
            return found
        day, fitting = min(days), set(days)
        with suppress(OverflowError):
            fitting.add(day + timedelta((min(weekday.meaning) - day.weekday() + 3) % 7 - 3))
    return Hit(min(weekday.start, found.start), max(weekday.end, found.end), fitting)


def _weekday_beside(text: Text, found: Hit[set[date]]) -> Hit[set[int]] | None:
    folded, vocabulary = text.folded, words.vocabulary(alone=text.alone)
    lead = words.BEFORE_DATE.search(folded, max(found.start - 10, 0), found.start)
    if lead and (weekday := vocabulary.short_weekdays.before(folded, lead.start())):
        return weekday
    if trail := words.AFTER_DATE.match(folded, found.end):
        may_be_short = text.alone or "(" in trail[0]
        names = vocabulary.short_weekdays if may_be_short else vocabulary.weekdays
        return names.after(folded, trail.end())
    return None


Found = Iterator[Hit[set[date]]]


def relative_dates(text: Text, today: date) -> Found:
    """Each with the days that it can mean."""
    for find in (_named_days, _weekdays, _last_week, _days_of_the_month, _time_ago):
        yield from (hit for hit in find(text, today) if hit.meaning)


def _named_days(text: Text, today: date) -> Found:
    vocabulary = words.vocabulary(alone=text.alone)
    for match in vocabulary.named_day.finditer(text.folded):
        # The French for yesterday is the German and Dutch for here.
        if match[0] != "hier" or not text.languages & {"de", "nl"}:
            days = {today + timedelta(n) for n in vocabulary.days[match["name"]]}
            yield Hit(match.start(), match.end(), days)


def _weekdays(text: Text, today: date) -> Found:
    folded, vocabulary = text.folded, words.vocabulary(alone=text.alone)
    for match in vocabulary.weekday.finditer(folded):
        start, end = match.span()
        is_plain = match[0] in vocabulary.weekdays.meanings or match[0] in words.PLAIN_WEEKDAYS
        if cue := words.WHICH_BEFORE.before(folded, start) or words.WHICH_AFTER.after(folded, end):
            start, end, which = min(start, cue.start), max(end, cue.end), cue.meaning
        elif text.alone or is_plain or words.LEADS.before(folded, start):
            which = "latest"
        else:
            continue
        weekdays = vocabulary.short_weekdays.meanings[match[0]]
        offsets = (days for n in weekdays for days in _offsets(n - today.weekday(), which))
        yield Hit(start, end, {today + timedelta(days) for days in offsets})


def _offsets(ahead: int, which: str) -> list[int]:
    """The days from today to a weekday that in this week is so many days `ahead`."""
    back = -ahead % 7
    offsets = {
        "latest": [-back],
        "last": [-(back or 7)],
        "next": [ahead % 7 or 7, ahead + 7],
        "two weeks ago": [ahead - 14],
        "last week": [ahead - 7],
        "this week": [ahead],
        "next week": [ahead + 7],
        "no one day": [],
    }
    return offsets[which]


def _last_week(text: Text, today: date) -> Found:
    for match in words.LAST_WEEK.finditer(text.folded):
        monday = today - timedelta(today.weekday() + 7)
        yield Hit(match.start(), match.end(), {monday + timedelta(n) for n in range(7)})


def _days_of_the_month(text: Text, today: date) -> Found:
    for match in words.DAY_OF_MONTH.finditer(text.folded):
        recent = (today - timedelta(n) for n in range(62))
        latest = next((day for day in recent if day.day == int(match["day"])), None)
        yield Hit(match.start(), match.end(), {latest} if latest else set())


def _time_ago(text: Text, today: date) -> Found:
    folded, vocabulary = text.folded, words.vocabulary(alone=text.alone)
    if not any(ending in folded for ending in vocabulary.ago.meanings):
        return
    for numeral in numerals(folded):
        ending = vocabulary.ago.after(folded, numeral.end)
        if not ending or not numeral.digits.isdecimal() or numeral.size >= 1000:
            continue
        lead = vocabulary.ago_leads.before(folded, numeral.start)
        if unit := ending.meaning.get(""):
            yield Hit(numeral.start, ending.end, {_back(today, int(numeral.size), unit)})
        elif lead and (unit := ending.meaning.get(lead.meaning)):
            yield Hit(lead.start, ending.end, {_back(today, int(numeral.size), unit)})


def _back(today: date, count: int, unit: str) -> date:
    if unit in ("day", "week"):
        return today - timedelta(count * (7 if unit == "week" else 1))
    year, month = divmod(today.year * 12 + today.month - count * (12 if unit == "year" else 1), 12)
    end_of_month = date(year, month + 1, 1) - timedelta(1)
    return end_of_month.replace(day=min(today.day, end_of_month.day))
