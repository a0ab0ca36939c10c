"""The time zone that decides which day it is, and was, for a user."""

from functools import cache
from zoneinfo import available_timezones

from django.contrib.auth.models import User

from conversations.errors import Refused
from conversations.memory.stored import index
from conversations.models import Profile

HEADER = "Time-Zone"


@cache
def names() -> list[str]:
    return sorted(available_timezones())


def choose(user: User, name: str) -> None:
    if name not in names():
        raise Refused(f"There is no time zone {name[:64]!r}. Use a name such as Asia/Shanghai.")
    if (before := Profile.of(user.pk)).time_zone != name:
        after, _ = Profile.objects.update_or_create(user=user, defaults={"time_zone": name})
        index.redate(before, after)


def suggest(user: User, name: str) -> None:
    """Take the browser's zone, unless the user has one."""
    if name in names() and not Profile.of(user.pk).time_zone:
        choose(user, name)
