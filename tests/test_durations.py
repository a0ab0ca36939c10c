from datetime import timedelta

import pytest

from conversations.durations import parse_duration


@pytest.mark.parametrize("text", ["30m", "30M", " 30 min", "0.5h", "1800s", "PT30M", "pt30m"])
def test_spellings_of_half_an_hour(text):
    assert parse_duration(text) == timedelta(minutes=30)


@pytest.mark.parametrize("text", ["", "30", "-5m", "0d", "soon", "P", "P1M", "9" * 30 + "d"])
def test_unclear_or_absurd_durations_are_refused(text):
    with pytest.raises(ValueError, match=repr(text)):
        parse_duration(text)
