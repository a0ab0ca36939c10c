"""Dates as people say them. A small model cannot be trusted to count days."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import chain

from conversations.finance import date_words
from conversations.finance.currencies import sign_after, sign_before
from conversations.finance.date_words import Vocabulary, vocabulary
from conversations.finance.numerals import numerals
from conversations.finance.spelling import Unclear, fold, languages_of, tidy

LONGEST = 80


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
        source = tidy(text)
        for found in _Reader(source, today, alone=True).dates():
            if date_words.FILLER.fullmatch(fold(f"{source[: found.start]} {source[found.end :]}")):
                return found.value
    raise Unclear(f"“{text[:40]}” is not a date. Write it like {today}, or “yesterday”.")


def find_dates(text: str, today: date) -> list[FoundDate]:
    """The dates in running text, in order. What is more often something else is passed over."""
    return _Reader(text, today, alone=False).dates()


class _Reader:
    def __init__(self, source: str, today: date, *, alone: bool) -> None:
        self.source, self.text, self.today, self.alone = source, fold(source), today, alone
        self.words: Vocabulary = vocabulary(alone=alone)

    def dates(self) -> list[FoundDate]:
        candidates = chain(self._calendar(), self._named_days(), self._weekdays(), self._ago())
        kept: list[FoundDate] = []
        for found in sorted(candidates, key=lambda found: (found.start, -found.end)):
            if not kept or found.start >= kept[-1].end:
                kept.append(found)
            elif found.end > kept[-1].end:  # As in "25 Dec 15".
                first = kept.pop()
                kept.append(self._found(first.start, found.end, {*first.readings, *found.readings}))
        return kept

    def _found(self, start: int, end: int, days: set[date]) -> FoundDate:
        text, readings = self.source[start:end], tuple(sorted(days))
        doubt = f"{text[:LONGEST]} can mean {' or '.join(map(str, readings[:4]))}. Say which."
        return FoundDate(text, start, end, readings, doubt if len(readings) > 1 else "")

    def _calendar(self) -> Iterator[FoundDate]:
        if not re.search(r"[\d月]", self.text):
            return
        for form in self.words.forms:
            for match in form.finditer(self.text):
                parts = {name: text for name, text in match.groupdict().items() if text}
                start, end = match.span()
                # The 2000 of "3 May 2000 EUR" is an amount.
                if "tail" in parts and not self.alone and self._is_figure(match.end("year")):
                    end = match.start("tail")
                    del parts["year"]
                days = self._days(parts)
                if days and (self.alone or self._is_meant(start, end, parts)):
                    yield self._with_weekday(self._found(start, end, days), "year" in parts)

    def _days(self, parts: dict[str, str]) -> set[date]:
        year = parts.get("year")
        if "name" in parts:
            return self._valid(year, [(m, parts["day"]) for m in self.words.months[parts["name"]]])
        if "month" in parts:
            return self._valid(year, [(_number(parts["month"]), _number(parts["day"]))])
        first, second = parts["first"], parts["second"]
        days = self._valid(year, [(first, second), (second, first)])
        if parts["mark"] == "." and "dot" in parts and not year:  # The German 3.4.
            return self._valid(year, [(second, first)])
        if year and len(year) == len(first) == 2:
            # Few put a short year first, so that counts only if it is nearer, or in Korean style.
            for day in self._valid(first, [(second, year)]):
                is_nearer = all(abs(day - self.today) < abs(other - self.today) for other in days)
                if (is_nearer and abs(day.year - self.today.year) <= 1) or parts["mark"] == ". ":
                    days.add(day)
        return days

    def _valid(self, year: str | None, pairs: list[tuple[int | str, int | str]]) -> set[date]:
        days = set()
        for month, day in ((int(month), int(day)) for month, day in pairs):
            full = int(year or self.today.year - ((month, day) > self.today.timetuple()[1:3]))
            if year and len(year) == 2:
                full += 2000 if full + 2000 <= self.today.year + 50 else 1900
            with suppress(ValueError):
                days.add(date(full, month, day))
        return days

    def _is_figure(self, end: int) -> bool:
        sign = sign_after(self.source, self.text, end)
        is_next_figure = sign and re.match(r" ?\d", self.text[sign.end : sign.end + 2])
        return bool((sign and not is_next_figure) or date_words.UNITS.after(self.text, end))

    def _is_meant(self, start: int, end: int, parts: dict[str, str]) -> bool:
        """Whether running text means a date by it, and not a price, a fraction or a verb."""
        written = self.text[start:end]
        if written[-1].isdecimal() and self._is_figure(end):
            return False
        sign = sign_before(self.source, self.text, start) if written[0].isdecimal() else None
        if sign and not re.search(r"\d ?$", self.text[max(sign.start - 2, 0) : sign.start]):
            return False
        if "year" in parts or "month" in parts:
            return True
        is_led = bool(date_words.LEADS.before(self.text, start))
        if "name" not in parts:
            if parts["mark"] == "/":
                return is_led or (len(written) == 5 or int(parts["second"]) > 12)
            return is_led and parts["mark"] == "." and "dot" in parts
        if is_led or "ordinal" in parts or "of" in parts or parts["name"] not in date_words.WEAK:
            return True
        if parts["name"] == "may":
            is_verb = written.endswith("may") and re.match(" [a-z]", self.text[end : end + 2])
            return not is_verb or "May" in self.source[start:end]
        return parts["name"].title() in self.source[start:end]

    def _with_weekday(self, found: FoundDate, has_year: bool) -> FoundDate:
        """A weekday beside a date picks among its readings, and is asked about if none fits."""
        text, names = self.text, self.words.short_weekdays
        lead = date_words.BEFORE_DATE.search(text, max(found.start - 10, 0), found.start)
        trail = date_words.AFTER_DATE.match(text, found.end)
        assert lead and trail, "Both may be empty."  # noqa: PT018
        after = names if self.alone or "(" in trail[0] else self.words.weekdays
        if not (hit := names.before(text, lead.start()) or after.after(text, trail.end())):
            return found
        days = set(found.readings)
        coming = {d for day in days for d in self._valid(str(day.year + 1), [(day.month, day.day)])}
        fitting = {day for day in days if day.weekday() in hit.meaning}
        if not fitting and not has_year:
            fitting = {day for day in coming if day.weekday() in hit.meaning}
        start, end = min(hit.start, found.start), max(hit.end, found.end)
        if fitting:
            return self._found(start, end, fitting)
        if not self.alone and text[hit.start : hit.end] not in self.words.english_or_full:
            return found
        day = found.readings[0]
        with suppress(OverflowError):
            days.add(day + timedelta((min(hit.meaning) - day.weekday() + 3) % 7 - 3))
        either = self._found(start, end, days)
        return replace(either, doubt=f"The weekday does not fit the date. {either.doubt}")

    def _named_days(self) -> Iterator[FoundDate]:
        is_germanic = not self.alone and languages_of(self.text) & {"de", "nl"}
        for match in self.words.named_day.finditer(self.text):
            offsets = self.words.days[match["name"]]
            if offsets and not (is_germanic and match[0] == "hier"):
                yield self._found(*match.span(), {self.today + timedelta(n) for n in offsets})

    def _weekdays(self) -> Iterator[FoundDate]:
        text = self.text
        for match in self.words.weekday.finditer(text):
            start, end = match.span()
            which = date_words.WHICH_BEFORE.before(text, start)
            which = which or date_words.WHICH_AFTER.after(text, end)
            is_sure = self.alone or match[0] in self.words.weekdays.meanings
            if not (is_sure or which or date_words.LEADS.before(text, start)):
                continue
            if which:
                start, end = min(start, which.start), max(end, which.end)
            weekdays = self.words.short_weekdays.meanings[match[0]]
            meaning = which.meaning if which else "latest"
            if days := {day for n in weekdays for day in self._weekday(n, meaning)}:
                yield self._found(start, end, days)

    def _weekday(self, weekday: int, which: str) -> list[date]:
        ahead = weekday - self.today.weekday()
        offsets = {
            "latest": [-(-ahead % 7)],
            "last": [-(-ahead % 7 or 7)],
            "next": [ahead % 7 or 7, ahead + 7],
            "two weeks ago": [ahead - 14],
            "last week": [ahead - 7],
            "this week": [ahead],
            "next week": [ahead + 7],
            "no one day": [],
        }
        return [self.today + timedelta(days) for days in offsets[which]]

    def _ago(self) -> Iterator[FoundDate]:
        for numeral in numerals(self.text):
            hit = self.words.ago.after(self.text, numeral.end)
            if not hit or not numeral.digits.isdecimal() or len(numeral.digits) > 3:
                continue
            lead = self.words.ago_leads.before(self.text, numeral.start)
            if unit := hit.meaning.get(""):
                start = numeral.start
            elif lead and (unit := hit.meaning.get(lead.meaning)):
                start = lead.start
            else:
                continue
            yield self._found(start, hit.end, {_back(self.today, int(numeral.digits), unit)})


def _number(text: str) -> int:
    return next((int(numeral.digits) for numeral in numerals(text)), 0)


def _back(today: date, count: int, unit: str) -> date:
    if unit in ("day", "week"):
        return today - timedelta(count * (7 if unit == "week" else 1))
    months = today.year * 12 + today.month - count * (12 if unit == "year" else 1)
    last = date(months // 12, months % 12 + 1, 1) - timedelta(1)
    return last.replace(day=min(today.day, last.day))
