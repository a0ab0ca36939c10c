from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from conversations.features.ledger.asking.periods import Calendar
from conversations.features.ledger.asking.spans import Coverage, Span
from conversations.finance.spelling import Unclear

from .conftest import TODAY

CALENDAR = Calendar(TODAY, Coverage([Span(date(2024, 1, 1), date(2025, 4, 30))]))


@pytest.mark.parametrize(
    ("words", "names"),
    [
        ("march", ["March 2025"]),
        ("may", ["May 2024"]),
        ("may 2025", ["May 2025"]),
        ("mar '24", ["March 2024"]),
        ("2024-02", ["February 2024"]),
        ("march last year", ["March 2024"]),
        ("last month", ["May 2025"]),
        ("the month before last", ["April 2025"]),
        ("2 months ago", ["April 2025"]),
        ("last year", ["2024"]),
        ("q4", ["October 2024 to December 2024"]),
        ("last quarter", ["January 2025 to March 2025"]),
        ("last quarter of 2023", ["October 2023 to December 2023"]),
        ("2nd half of 2024", ["July 2024 to December 2024"]),
        ("last week", ["2 June 2025 to 8 June 2025"]),
        ("past 10 days", ["1 June 2025 to 10 June 2025"]),
        ("last two months", ["11 April 2025 to 10 June 2025"]),
        ("since april", ["1 April 2025 to 10 June 2025"]),
        ("before march", ["January 2024 to February 2025"]),
        ("november to february", ["November 2024 to February 2025"]),
        ("jan-mar 2024", ["January 2024 to March 2024"]),
        ("last summer", ["June 2024 to August 2024"]),
        ("the winter", ["December 2024 to February 2025"]),
        ("first week of march", ["1 March 2025 to 7 March 2025"]),
        ("last 2 weeks of february 2024", ["16 February 2024 to 29 February 2024"]),
        ("second half of last month", ["16 May 2025 to 31 May 2025"]),
        ("since the start of the year", ["2025"]),
        ("march 3-9", ["3 March 2025 to 9 March 2025"]),
        ("3 march 2024", ["3 March 2024"]),
        ("yesterday", ["9 June 2025"]),
        ("january vs december", ["January 2025", "December 2024"]),
        ("march vs july 2024", ["March 2024", "July 2024"]),
        ("may i see", []),
    ],
)
def test_periods_are_read_against_today_and_the_statements(words, names):
    periods, _ = CALENDAR.periods_in(words)
    assert [period.name for period in periods] == names


def test_a_day_that_can_be_read_two_ways_is_not_guessed():
    with pytest.raises(Unclear, match="2025-03-04 or 2025-04-03"):
        CALENDAR.periods_in("on 03/04/2025")


PIECES = "last 999 years ago since before to between and may feb 29 31 q4 h4 2099 1900 '99 -"


@given(st.lists(st.sampled_from(PIECES.split()), max_size=6).map(" ".join))
def test_any_period_runs_forwards(words):
    try:
        periods, rest = CALENDAR.periods_in(words)
    except Unclear:
        return
    assert all(period.days for period in periods)
    assert len(rest) == len(words)
