from datetime import date

import pytest

from conversations.finance.dates import find_dates, parse_date
from conversations.finance.spelling import Unclear

SATURDAY = date(2026, 12, 26)


@pytest.mark.parametrize(
    ("day", "texts"),
    [
        ("2026-12-15", ["15/12/26", "15-Dec-2026", "Tue, Dec 15", "20261215", "the 15th"]),
        ("2026-12-15", ["15.12.", "15 de diciembre", "15 декабря 2026 г.", "十二月十五日"]),
        ("2026-12-12", ["2 weeks ago", "vor zwei Wochen", "il y a 14 jours", "上上周六"]),
        ("2026-12-25", ["gestern", "ontem", "hier", "어제", "yesterday at 5pm"]),
        ("2026-12-18", ["上个星期五", "先週の金曜日", "Friday last week"]),
        ("2026-12-13", ["13 12 2026", "12 13 2026"]),
        ("2026-12-12", ["a fortnight ago"]),
        ("2026-11-26", ["a month ago"]),
        ("2026-11-30", ["on the 30th"]),
        ("2026-02-01", ["Sun 01/02/2026"]),
    ],
)
def test_a_date_is_read(day, texts):
    assert {str(parse_date(text, SATURDAY)) for text in texts} == {day}


@pytest.mark.parametrize(
    ("text", "meanings"),
    [
        ("1/2/26", "2026-01-02 or 2026-02-01"),
        ("Mon, Dec 15", "2026-12-14 or 2026-12-15"),
        ("कल", "2026-12-25 or 2026-12-27"),
        ("last week", "several days from 2026-12-14 to 2026-12-20"),
    ],
)
def test_a_doubt_names_the_days(text, meanings):
    with pytest.raises(Unclear, match=f"can mean {meanings}"):
        parse_date(text, SATURDAY)


@pytest.mark.parametrize(
    ("text", "dates"),
    [
        ("hotel 200 EUR on Dec 15, taxi yesterday", ["Dec 15", "yesterday"]),
        ("3 May 2000 EUR", ["3 May"]),
        ("45,50 € letzten Freitag", ["letzten Freitag"]),
        ("昨天打车128元", ["昨天"]),
        ("lunch 12.10. Rated 4/5, open 24/7, 50/30/20", []),
        ("22 apr, and these 2 may grow", []),
        ("I sat in the sun on the 3rd floor every Friday", []),
        ("Guten Morgen, hier ist meine Rechnung", []),
    ],
)
def test_dates_are_found_in_running_text(text, dates):
    assert [found.text for found in find_dates(text, SATURDAY)] == dates
