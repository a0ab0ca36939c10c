"""Telling a Visa from an Amex."""

from conversations.memory.reading.languages import ENGLISH
from conversations.memory.reading.subjects import mentions


def brands_differ(one: str, other: str) -> bool:
    """Both texts name a brand, and they share none."""
    ours, theirs = (
        {each.name for each in mentions(text.lower(), ENGLISH) if each.is_brand}
        for text in (one, other)
    )
    return bool(ours and theirs) and ours.isdisjoint(theirs)
