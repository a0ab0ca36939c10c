import re
from datetime import timedelta

from django.utils import dateparse

UNITS = {
    "seconds": "s|secs?|seconds?",
    "minutes": "m|mins?|minutes?",
    "hours": "h|hrs?|hours?",
    "days": "d|days?",
    "weeks": "w|weeks?",
}
LONGEST = timedelta(days=100 * 365)


def parse_duration(text: str) -> timedelta:
    """Read `30m`, `12 hours`, `90d` or ISO 8601's `PT30M`. A bare number is ambiguous."""
    try:
        duration = _read(text.strip().upper())
    except OverflowError:
        duration = timedelta.max
    if duration is None:
        raise ValueError(f"{text!r} is not a duration. Write it like 45s, 30m, 12h, 90d or PT30M.")
    if not timedelta(0) < duration <= LONGEST:
        raise ValueError(f"{text!r} must be more than zero and at most 100 years.")
    return duration


def _read(text: str) -> timedelta | None:
    if text.startswith("P"):
        return dateparse.parse_duration(text)
    for unit, spellings in UNITS.items():
        if match := re.fullmatch(rf"(\d+(?:\.\d+)?) *(?:{spellings})", text, re.IGNORECASE):
            return timedelta(**{unit: float(match[1])})
    return None
