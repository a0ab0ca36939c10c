"""The periods that a question names."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import date

from conversations.finance.dates import find_dates

from ..totals import add_months, end_of_month
from .spans import DAY, Coverage, Span

MONTHS = """jan(?:uary)? feb(?:ruary)? mar(?:ch)? apr(?:il)? may june? july? aug(?:ust)?
    sep(?:t|tember)? oct(?:ober)? nov(?:ember)? dec(?:ember)?""".split()  # noqa: SIM905
NUMBERS = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "last": 0, "final": 0}
DAYS_IN = {"day": 1, "week": 7, "fortnight": 14}
MONTHS_IN = {"month": 1, "quarter": 3, "half": 6, "year": 12}
SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}
YEARS_BACK = 30

MONTH = f"(?P<month>{'|'.join(MONTHS)})"
COUNT = rf"(?P<count>[1-9]\d{{0,2}}|an?|couple(?: of)?|{'|'.join(NUMBERS)})"
UNIT = "(?P<unit>day|week|fortnight|month|quarter|year)"
YEAR = r"(?P<year>(?:19|20)\d\d|'\d\d|(?:this|last) year)"
OF_YEAR = rf"(?:,? (?:of |in )?{YEAR}| of the year)?"
EDGE_OF = r"(?:the )?(?:(?:start|beginning|end) of )?"
BESIDE = (
    rf"the (?:{UNIT} (?P<way>before|after)(?: that)?(?! \w)"
    r"|(?P<side>previous|prior|following) (?:month|year|week))"
)
SEASON = r"(?P<season>spring|summer|autumn|winter|(?:(?<=the )|(?<=this )|(?<=last ))fall)"
CHANGE = re.compile(
    r"compar|difference|chang|jump|(?:in|de)creas|spike"
    r"|\b(?:rise|fall|(?:go\w*|went) (?:up|down))\b"
)
RANGE = re.compile(rf"\s*(?:to|through|thru|until|till|[-–])\s*{EDGE_OF}")
OPEN_END = re.compile(rf"\b(since|after|before|until|up to|starting|from) {EDGE_OF}$")


@dataclass(frozen=True)
class Named:
    start: int
    end: int
    readings: list[Span]
    """The latest first. There are several if it has no year."""


@dataclass(frozen=True)
class Calendar:
    today: date
    coverage: Coverage
    previous: Span | None = None
    """What the question before this one was about."""

    def periods_in(self, text: str) -> tuple[list[Span], str]:
        """Of folded text. Also returns it, blank where they were. May raise `Unclear`."""
        beside = re.search(BESIDE, text)
        earlier = self._periods_in(text[: beside.start()])[0] if beside else []
        return (replace(self, previous=earlier[-1]) if earlier else self)._periods_in(text)

    def _periods_in(self, text: str) -> tuple[list[Span], str]:
        named, rest = [], text
        for finder in (self._relative, self._days, self._by_name):
            for each in finder(rest):
                if rest[each.start : each.end] == text[each.start : each.end]:
                    named.append(each)
                    rest = _blanked(rest, each.start, each.end)
        named = self._with_ranges(sorted(named, key=lambda each: each.start), text)
        # One that has a year settles it for the rest.
        near = next((each.readings[0] for each in named if len(each.readings) == 1), self.previous)
        spans = []
        for each in named:
            near = self._likeliest(each.readings, near)
            spans.append(near)
            rest = _blanked(rest, each.start, each.end)
        return spans, rest

    def _likeliest(self, readings: list[Span], near: Span | None = None) -> Span:
        covered = [span for span in readings if self.coverage.within(span)] or readings[:1]
        if not near:
            return covered[0]
        beside = (span for span in readings if near in (span.shifted(1), span.shifted(-1)))
        same_year = (span for span in covered if span.first.year == near.first.year)
        return next(beside, None) or next(same_year, covered[0])

    def _with_ranges(self, named: list[Named], text: str) -> list[Named]:
        joined: list[Named] = []
        for each in named:
            if joined and _is_a_range(text, joined[-1], each):
                joined.append(_from_one_to_another(joined.pop(), each))
            else:
                joined.append(each)
        return [self._with_open_end(each, text) for each in joined]

    def _with_open_end(self, named: Named, text: str) -> Named:
        lead = OPEN_END.search(text, 0, named.start)
        onwards = re.compile(r" (?:on(?:wards?)?$|onwards?|(?:to|until|till) now)")
        trail = onwards.match(text, named.end)
        if not lead or (lead[1] == "from" and not trail):
            return named
        first, last = self._likeliest(named.readings)
        earliest = self.coverage.whole.first if self.coverage else first
        if lead[1] in ("before", "until", "up to"):
            last = first - DAY if lead[1] == "before" else last
            span = Span(min(earliest, last), last)
        else:
            first = last + DAY if lead[1] == "after" or "end of" in lead[0] else first
            span = Span(first, max(first, self.today))
        return Named(lead.start(), trail.end() if trail else named.end, [span])

    def _relative(self, text: str) -> Iterator[Named]:
        return _matches(
            text,
            {
                rf"(?P<place>{'|'.join(ORDINALS)}) (?:{COUNT} )?(?P<unit>day|week|half)s? "
                rf"(?:of|in) (?:{MONTH}{OF_YEAR}|(?P<which>this|last) month)": self._part_of_month,
                rf"(?:(?P<which>last|this) )?{SEASON}{OF_YEAR}": self._season,
                rf"{MONTH} (?P<day>\d\d?) ?(?:-|–|to) ?(?P<to>\d\d?){OF_YEAR}": self._days_of_month,
                rf"(?P<day>\d\d?) ?(?:-|–|to) ?(?P<to>\d\d?) {MONTH}{OF_YEAR}": self._days_of_month,
                rf"(?<!\d )(?<!\d\w\w )(?<!\d\w\w of ){MONTH},? (?:of )?{YEAR}": self._month,
                rf"(?P<unit>[qh])(?P<place>[1-4]){OF_YEAR}": self._part_of_year,
                rf"(?P<place>{'|'.join(ORDINALS)}|[1-4](?=\w\w ))(?:st|nd|rd|th)? "
                rf"(?P<unit>half|quarter(?= of)|(?<!last )quarter){OF_YEAR}": self._part_of_year,
                rf"(?:last|past|previous) {COUNT} {UNIT}s?": self._rolling,
                rf"(?:past|(?<=the )last) {UNIT}": self._rolling,
                rf"(?<!since ){COUNT} {UNIT}s? (?:ago|back)": self._ago,
                rf"the {UNIT} before last": lambda parts: self._ago(parts | {"count": "2"}),
                BESIDE: self._beside,
                rf"(?P<which>this|current|last|previous) {UNIT}": self._ago,
                r"year to date|ytd|(?:the )?year so far|(?<=for )the year(?! \w)": lambda _: [
                    self._calendar("year", 0)
                ],
                r"since the (?:start|beginning) of the (?P<unit>week|month|year)": lambda parts: [
                    self._calendar(parts["unit"], 0)
                ],
                r"month to date|mtd|(?:the )?month so far": lambda _: [self._calendar("month", 0)],
                r"(?:last|this|the) weekend": self._weekend,
            },
        )

    def _days(self, text: str) -> Iterator[Named]:
        for found in find_dates(text, self.today):
            day = found.value
            has_no_year = re.search(MONTH, found.text) and not re.search(r"\d{4}", found.text)
            days = [_months_back(day, 12 * n) for n in range(YEARS_BACK if has_no_year else 1)]
            yield Named(found.start, found.end, [Span(day, day) for day in days])

    def _by_name(self, text: str) -> Iterator[Named]:
        return _matches(
            text,
            {
                rf"{YEAR}-(?P<number>0[1-9]|1[0-2])": self._month,
                rf"(?P<number>0?[1-9]|1[0-2])/{YEAR}": self._month,
                rf"(?:(?P<which>last|this) )?{MONTH}(?:'s)?(?! i\b(?<=may i))": self._month,
                YEAR: lambda parts: self._each_year(parts, 1, 12),
            },
        )

    def _month(self, parts: dict[str, str]) -> list[Span]:
        if "number" in parts:
            return self._each_year(parts, int(parts["number"]), 1)
        number = next(n for n, name in enumerate(MONTHS, 1) if re.fullmatch(name, parts["month"]))
        months = self._each_year(parts, number, 1)
        return months[parts.get("which") == "last" and months[0].last >= self.today :]

    def _days_of_month(self, parts: dict[str, str]) -> list[Span]:
        days = sorted([int(parts["day"]), int(parts["to"])])
        return [
            Span(*(min(month.first + (day - 1) * DAY, month.last) for day in days))
            for month in self._month(parts)
        ]

    def _part_of_month(self, parts: dict[str, str]) -> list[Span]:
        """Weeks are counted from the month's first day, or back from its last."""
        months = (
            self._month(parts)
            if "month" in parts
            else self._ago(parts | {"unit": "month", "count": "1"})
        )
        place = ORDINALS[parts["place"]]
        if parts["unit"] == "half":
            halves = ((month.first + 14 * DAY, month) for month in months)
            return [
                Span(m.first, mid) if place == 1 else Span(mid + DAY, m.last) for mid, m in halves
            ]
        length = _count(parts) * DAYS_IN[parts["unit"]] * DAY
        starts = (
            (m.first + (place - 1) * length if place else m.last + DAY - length, m) for m in months
        )
        spans = (Span(first, first + length - DAY).within(month) for first, month in starts)
        return [span for span in spans if span.days]

    def _season(self, parts: dict[str, str]) -> list[Span]:
        """In the northern hemisphere. The reply names the months."""
        seasons = self._each_year(parts, SEASONS[parts["season"]], 3)
        is_running = "year" not in parts and seasons[0].last >= self.today
        return seasons[parts.get("which") == "last" and is_running :]

    def _part_of_year(self, parts: dict[str, str]) -> list[Span]:
        length = 3 if parts["unit"].startswith("q") else 6
        place = int(ORDINALS.get(parts["place"], parts["place"]))
        return self._each_year(parts, (place - 1) * length % 12 + 1, length)

    def _each_year(self, parts: dict[str, str], month: int, length: int) -> list[Span]:
        now = self.today.year
        if year := parts.get("year", "").replace("'", "20"):
            number = {"this year": now, "last year": now - 1}.get(year) or int(year)
            return [Span.months(date(number, month, 1), length)]
        latest = now - (month > self.today.month)
        return [Span.months(date(latest - n, month, 1), length) for n in range(YEARS_BACK)]

    def _rolling(self, parts: dict[str, str]) -> list[Span]:
        count, unit = _count(parts), parts["unit"]
        if unit in DAYS_IN:
            return [Span(self.today - (count * DAYS_IN[unit] - 1) * DAY, self.today)]
        return [Span(_months_back(self.today, count * MONTHS_IN[unit]) + DAY, self.today)]

    def _ago(self, parts: dict[str, str]) -> list[Span]:
        is_current = parts.get("which") in ("this", "current")
        return [self._calendar(parts["unit"], 0 if is_current else _count(parts))]

    def _beside(self, parts: dict[str, str]) -> list[Span]:
        if not self.previous:
            return []
        is_later = parts.get("way") == "after" or parts.get("side") == "following"
        if parts.get("unit") == "year" and self.previous.is_whole_months:
            first, last = (add_months(day, 12 if is_later else -12) for day in self.previous)
            return [Span(first, end_of_month(last))]
        return [self.previous.shifted(1 if is_later else -1)]

    def _weekend(self, parts: dict[str, str]) -> list[Span]:
        sunday = self.today - self.today.isoweekday() % 7 * DAY
        return [Span(sunday - DAY, sunday)]

    def _calendar(self, unit: str, back: int) -> Span:
        if unit in DAYS_IN:
            first = self.today - (unit != "day") * self.today.weekday() * DAY
            return Span(first, first + (DAYS_IN[unit] - 1) * DAY).shifted(-back)
        length = MONTHS_IN[unit]
        first = add_months(self.today, -((self.today.month - 1) % length))
        return Span.months(first, length).shifted(-back)


def _matches(
    text: str, forms: dict[str, Callable[[dict[str, str]], list[Span]]]
) -> Iterator[Named]:
    for form, read in forms.items():
        for match in re.finditer(rf"(?<!\w)(?:{form})(?!\w)", text):
            if spans := read({name: part for name, part in match.groupdict().items() if part}):
                yield Named(*match.span(), spans)


def _is_a_range(text: str, one: Named, other: Named) -> bool:
    before, between = text[: one.start], text[one.end : other.start]
    if CHANGE.search(before):
        return False
    return bool(RANGE.fullmatch(between) or (between == " and " and before.endswith("between ")))


def _from_one_to_another(start: Named, end: Named) -> Named:
    """An end that has no year is as near to the other as it can be."""
    pairs = [Span(one.first, other.last) for other in end.readings for one in start.readings]
    shortest = min((span.days for span in pairs if span.days), default=0)
    spans = [span for span in pairs if 0 < span.days <= shortest + 1]
    backwards = Span(end.readings[0].first, start.readings[0].last)
    return replace(start, end=end.end, readings=spans or [backwards])


def _count(parts: dict[str, str]) -> int:
    count = parts.get("count", "a")
    if count in NUMBERS:
        return NUMBERS.index(count) + 1
    return int(count) if count.isdecimal() else 2 if count.startswith("couple") else 1


def _months_back(day: date, months: int) -> date:
    last = end_of_month(add_months(day, -months))
    return last.replace(day=min(day.day, last.day))


def _blanked(text: str, start: int, end: int) -> str:
    return text[:start] + " " * (end - start) + text[end:]
