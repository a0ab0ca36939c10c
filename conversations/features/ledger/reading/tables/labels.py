"""What a heading or a cell means, by the lists in `words`."""

import re
from functools import cache, lru_cache

from conversations.features.ledger.reading.tables import words
from conversations.finance.spelling import EDGE, any_of, fold, listed, table, tidy

LONGEST = 80
# A shorter word counts only on its own: the "date" of "mandate" is no date.
SHORTEST_PART = 5


def plain(text: str) -> str:
    return fold(tidy(text))


@cache
def pattern(listing: str, shortest_part: int = LONGEST) -> re.Pattern[str]:
    """Finds the words in folded text. One that starts with = must be all of the text."""
    forms: dict[str, list[str]] = {}
    for word in listed(listing):
        form = "{}" if len(word) >= shortest_part or word >= "\u3000" else f"{EDGE}{{}}{EDGE}"
        forms.setdefault("^{}$" if word[0] == "=" else form, []).append(word.removeprefix("="))
    return re.compile("|".join(form.format(any_of(found)) for form, found in forms.items()))


@lru_cache(maxsize=1024)
def meanings(heading: str) -> frozenset[str]:
    """Keys of HEADINGS. What the column holds picks among them."""
    if len(heading) > LONGEST:
        return frozenset()
    spaced = plain(re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", heading)).strip(" .:*")
    bare = re.sub(r" ?\(.*\)", "", spaced)
    return frozenset(
        meaning
        for meaning, listing in words.HEADINGS.items()
        if any(map(pattern(listing, SHORTEST_PART).search, {spaced, bare}))
    )


_DIRECTIONS = {fold(w): n for w, n in table({-1: words.MONEY_OUT, 1: words.MONEY_IN}).items()}
_NOT_BOOKED = set(map(fold, listed(words.NOT_BOOKED)))
_SUMMARIES = {fold(phrase): kind for phrase, kind in table(words.SUMMARIES).items()}
_SUMMARY = re.compile(
    rf"\W*({any_of(_SUMMARIES)})(?: {any_of(listed(words.FILLERS))})*"
    r"(?:[\W\d]*| ?\(\w{3}\)\W*| \d\d?\W[a-z]{3,9}\W\d{2,4}\W*| [a-z]{3,9} \d\d?, \d{4}\W*)"
)


@lru_cache(maxsize=256)
def direction(cell: str) -> int:
    """-1 for a word for money out, 1 for money in, and else 0."""
    return _DIRECTIONS.get(plain(cell).rstrip("."), 0)


@lru_cache(maxsize=256)
def is_not_booked(status: str) -> bool:
    return plain(status) in _NOT_BOOKED


def summary(cell: str) -> str:
    """A key of SUMMARIES if the cell labels such a row."""
    found = len(cell) <= LONGEST and _SUMMARY.fullmatch(fold(cell))
    return _SUMMARIES[found[1]] if found else ""


def may_be_a_shop(label: str) -> bool:
    return bool(pattern(words.ALSO_SHOPS).fullmatch(fold(label).rstrip("0123456789#* ")))
