"""Searching one's own conversations. A query has no syntax: every word of it must occur."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.db.models.expressions import RawSQL

from conversations.errors import Refused
from conversations.memory.reading.words import GROUP_SEPARATOR, folded, ungrouped
from conversations.models import Message
from conversations.text import storable

QUERY_LENGTH = 200
SNIPPET_LEAD = 60
SNIPPET_TAIL = 160

BETWEEN_DIGITS = re.compile(r"(?<=\d)(?=\d)")
GROUPING = rf"(?:{GROUP_SEPARATOR}(?=(?:\d\d,)*\d{{3}}(?!\d)))?"


def words_of(query: str) -> list[str]:
    if len(query) > QUERY_LENGTH:
        raise Refused(f"The search is longer than {QUERY_LENGTH} characters. Use fewer words.")
    return [word for word in storable(query).split() if folded(word).strip()]


def messages_with(user: User, words: list[str]) -> QuerySet[Message]:
    """Matched here, since the two databases cannot be made to fold text alike."""
    patterns = [_pattern(word) for word in words]
    owned = Message.objects.owned_by(user).order_by()
    rows = owned.values_list("pk", "content").iterator() if words else ()
    texts = ((pk, folded(content)) for pk, content in rows)
    ids = [pk for pk, text in texts if all(pattern.search(text) for pattern in patterns)]
    if not ids:
        return Message.objects.none()
    # Written out, as they may be more than SQLite takes as parameters.
    found = Message.objects.filter(pk__in=RawSQL(",".join(map(str, ids)), []))
    return found.select_related("conversation").order_by("-created_at", "-id")


def best_match(text: str, words: list[str]) -> slice:
    """Where the rarest of the words first occurs. Empty if none does."""
    plain = folded(text)
    present = [pattern for pattern in map(_pattern, words) if pattern.search(plain)]
    if not present:
        return slice(0, 0)
    return next(_matches(min(present, key=lambda pattern: len(pattern.findall(plain))), text))


def snippet(text: str, words: list[str]) -> list[tuple[str, bool]]:
    """The text around the best match, in pieces that each say whether they are a match."""
    text = " ".join(text.split())
    best = best_match(text, words)
    start, end = max(best.start - SNIPPET_LEAD, 0), best.stop + SNIPPET_TAIL
    shown = ("…" if start else "") + text[start:end] + ("…" if end < len(text) else "")
    pieces, place = [], 0
    for match in _matches(_pattern(*sorted(words, key=len, reverse=True)), shown):
        if match.start >= place:
            pieces += [(shown[place : match.start], False), (shown[match], True)]
            place = match.stop
    return [*pieces, (shown[place:], False)]


def _pattern(*words: str) -> re.Pattern[str]:
    """Finds any of them in folded text, however their digits are grouped."""
    spellings = [re.escape(ungrouped(folded(word))) for word in words]
    return re.compile("|".join(BETWEEN_DIGITS.sub(lambda _: GROUPING, s) for s in spellings))


def _matches(pattern: re.Pattern[str], text: str) -> Iterator[slice]:
    """Places in the text as it was written, which folding may have made longer or shorter."""
    places = range(len(text) + 1)

    def once_folded(place: int) -> int:
        return len(folded(text[:place]))

    for match in pattern.finditer(folded(text)):
        start = bisect_right(places, match.start(), key=once_folded) - 1
        end = bisect_left(places, match.end(), key=once_folded)
        with_accents = bisect_right(places, match.end(), key=once_folded) - 1
        yield slice(start, max(end, with_accents))
