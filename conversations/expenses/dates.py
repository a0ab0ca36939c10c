"""Dates as people say them. A small model cannot be trusted to count days."""

import re
import unicodedata
from contextlib import suppress
from datetime import date, timedelta

from django.utils.dates import MONTHS, WEEKDAYS

from conversations.finance.money import Unclear

DAYS_AGO = {
    word: days
    for days, words in {
        -1: "tomorrow,明天,明日",
        0: "today,tonight,this morning,this afternoon,this evening,今天,今日",
        1: "yesterday,last night,昨天,昨日,昨晚",
        2: "day before yesterday,前天",
    }.items()
    for word in words.split(",")
}
FILLER = re.compile(r"\b(?:on|the|of)\b|(?<=\d)(?:st|nd|rd|th)\b|,|\.$")


def parse_date(text: str, today: date) -> date:
    """A weekday, or a date without a year, is the latest such day."""
    words = " ".join(FILLER.sub(" ", unicodedata.normalize("NFKC", text).lower()).split())
    if (days := _days_ago(words, today)) is not None:
        return today - timedelta(days)
    readings = set()
    for year, month, day in _readings(words):
        with suppress(ValueError):
            readings.add(date(year, month, day) if year else _latest(month, day, today))
    if len(readings) > 1:
        either = " or ".join(map(str, sorted(readings)))
        raise Unclear(f"{words} can mean {either}. Say which.")
    if not readings:
        raise Unclear(f"“{text[:40]}” is not a date. Write it like {today}, or “yesterday”.")
    return readings.pop()


def _days_ago(words: str, today: date) -> int | None:
    if found := re.fullmatch(r"(\d{1,3}) ?(?:days? ago|天前)", words):
        return int(found[1])
    if found := re.fullmatch(r"(上)?(?:周|星期)([一二三四五六日])", words):
        days = today.weekday() - "一二三四五六日".index(found[2])
        return days + 7 if found[1] else days % 7
    for number, name in WEEKDAYS.items():
        if _abbreviates(words.removeprefix("last "), str(name)):
            return (today.weekday() - number) % 7 or (7 if words.startswith("last ") else 0)
    return DAYS_AGO.get(words)


def _readings(words: str) -> list[tuple[int, int, int]]:
    """Each year, month and day that the words could mean. A year of 0 was left out."""
    if found := re.fullmatch(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)", words) or re.fullmatch(
        r"(?:(\d{4})年)?(\d\d?)月(\d\d?)[日号]?", words
    ):
        return [(int(found[1] or 0), int(found[2]), int(found[3]))]
    if found := re.fullmatch(r"(\d\d?)[-/.](\d\d?)(?:[-/.](\d{4}))?", words):
        first, second, year = map(int, found.groups("0"))
        return [(year, first, second), (year, second, first)]
    if found := re.fullmatch(
        r"(?P<day>\d\d?) (?P<month>[a-z]+)\.?(?P<year> \d{4})?", words
    ) or re.fullmatch(r"(?P<month>[a-z]+)\.? (?P<day>\d\d?)(?P<year> \d{4})?", words):
        months = [n for n, name in MONTHS.items() if _abbreviates(found["month"], str(name))]
        return [(int(found["year"] or 0), month, int(found["day"])) for month in months]
    return []


def _abbreviates(word: str, name: str) -> bool:
    return len(word) >= 3 and name.lower().startswith(word)


def _latest(month: int, day: int, today: date) -> date:
    is_ahead = (month, day) > (today.month, today.day)
    return date(today.year - is_ahead, month, day)
