"""The values in a file, as people and other programs spell them."""

from datetime import UTC, datetime
from functools import partial
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator

from conversations.text import one_line, storable

EARLIEST, LATEST = datetime(1900, 1, 1, tzinfo=UTC), datetime(3000, 1, 1, tzinfo=UTC)


def _storable(value: Any) -> Any:
    return storable(value) if isinstance(value, str) else value


def _lower_case(value: Any) -> Any:
    return storable(value).strip().lower() if isinstance(value, str) else value


def _iso_8601(value: Any) -> Any:
    """Pydantic alone would read "20240131" as seconds since 1970."""
    if not isinstance(value, str):
        return value
    try:
        return datetime.fromisoformat(value.strip().upper())
    except ValueError:
        raise ValueError("Write it in ISO 8601, such as 2025-01-31T09:30:00Z") from None


def _in_utc(moment: datetime) -> datetime:
    moment = moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    if not EARLIEST <= moment < LATEST:
        raise ValueError(f"The year should be from {EARLIEST.year} to {LATEST.year - 1}")
    return moment.astimezone(UTC)


def shortened_to(length: int) -> AfterValidator:
    return AfterValidator(partial(one_line, length=length))


# Put a limit on length before these, or its error speaks of items and not of characters.
ANY_CASE = BeforeValidator(_lower_case)
STORABLE = BeforeValidator(_storable)

Text = Annotated[str, STORABLE]
Moment = Annotated[datetime, BeforeValidator(_iso_8601), AfterValidator(_in_utc)]
