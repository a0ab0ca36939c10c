"""Searching one's own conversations. A query has no syntax: every word of it must occur."""

import re

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet

from conversations.models import Message
from conversations.services.errors import Refused
from conversations.text import storable

QUERY_LENGTH = 200
SNIPPET_LEAD = 60
SNIPPET_TAIL = 160


def words_of(query: str) -> list[str]:
    if len(query) > QUERY_LENGTH:
        raise Refused(f"The search is longer than {QUERY_LENGTH} characters. Use fewer words.")
    return storable(query).split()


def messages_with(user: User, words: list[str]) -> QuerySet[Message]:
    if not words:
        return Message.objects.none()
    found = Message.objects.owned_by(user).filter(*map(_containing, words))
    return found.select_related("conversation").order_by("-created_at", "-id")


def snippet(text: str, words: list[str]) -> list[tuple[str, bool]]:
    """The text around the first match, in pieces that each say whether they are a match."""
    text = " ".join(text.split())
    longest_first = sorted(words, key=len, reverse=True)
    pattern = re.compile(f"({'|'.join(map(re.escape, longest_first))})", re.IGNORECASE)
    start, end = match.span() if (match := pattern.search(text)) else (0, 0)
    start, end = max(start - SNIPPET_LEAD, 0), end + SNIPPET_TAIL
    shown = ("…" if start else "") + text[start:end] + ("…" if end < len(text) else "")
    return [(piece, index % 2 == 1) for index, piece in enumerate(pattern.split(shown))]


def _containing(word: str) -> Q:
    # SQLite's LIKE ignores case only in ASCII.
    if word.isascii() or word.lower() == word.upper():
        return Q(content__icontains=word)
    return Q(content__iregex=re.escape(word))
