"""Dates that are counted from today: "yesterday", "last Friday", "2 weeks ago", "the 15th"."""

from collections.abc import Iterator
from datetime import date, timedelta

from conversations.finance.reading import date_words as words
from conversations.finance.reading.numerals import numerals
from conversations.finance.spelling import Hit, Text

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
