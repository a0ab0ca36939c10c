"""Whether a message is for the ledger. The less its words show, the more the ledger must know."""

import re

from conversations.intent.cues import folded
from conversations.intent.words import Words

from .question import CUES, OF_REGULAR_PAYMENTS
from .reading import Reading
from .subjects import Subjects

RANKINGS = ("categories", "merchants", "months", "largest", "latest", "average")


def is_for_the_ledger(reading: Reading, words: Words, owner_id: int) -> bool:
    if reading.has_amounts:
        return False
    if not reading.calendar.coverage:
        return _wants_statements(reading, words)
    if _is_unmistakable(reading) and not _was_told(reading, words):
        return True
    return _is_likely(reading, words) and Subjects(owner_id).are_found(reading.about)


def _wants_statements(reading: Reading, words: Words) -> bool:
    if "statements" in reading.cues and reading.wording.is_own and reading.ask:
        return True
    is_dated = reading.is_of_the_past and bool(reading.periods)
    is_regular = reading.ask in OF_REGULAR_PAYMENTS and reading.wording.is_own
    return (is_dated or is_regular) and not _was_told(reading, words)


def _is_unmistakable(reading: Reading) -> bool:
    """Then it is answered even if nothing matches, or a small model would make a figure up."""
    wording = reading.wording
    if reading.is_of_the_past:
        names_money = re.search(r"spen[dt]|earn|pay|paid|charged", reading.rest)
        return bool(names_money) or reading.ask in ("total", "count", "average")
    if reading.is_beyond_us and re.search("transaction|purchases|est purchase", reading.rest):
        return wording.is_own or bool(reading.periods)
    if reading.previous:
        return wording.mood >= {"follows", "asks"} and len(" ".join(reading.about).split()) < 3
    return bool(reading.periods and wording.verbs and wording.is_own)


def _is_likely(reading: Reading, words: Words) -> bool:
    wording, ask = reading.wording, reading.ask
    if reading.is_of_the_past or reading.previous or reading.periods or ask in OF_REGULAR_PAYMENTS:
        return True
    if reading.about:
        is_asked = bool(wording.verbs) or ask in RANKINGS
    else:  # "The total cost" or "my monthly payment" is likelier a loan's.
        is_asked = ask in ("months", "merchants") or bool(ask and "of_rows" in wording.mood)
    is_theirs = wording.is_own or (wording.is_terse and " the a" not in reading.rest)
    return is_asked and is_theirs and not _was_told(reading, words)


def _was_told(reading: Reading, words: Words) -> bool:
    """Whether the user has given a figure for it, which memory will answer with."""
    said = [*words.facts, *words.earlier, *words.recalled]
    told = [text for text in said if re.search(r"\d", text) and "?" not in text]
    if about := _words_of(" ".join(reading.about)):
        return any(about <= _words_of(text) for text in told)
    if reading.ask not in (None, "total", "average"):
        return False
    flow = "income" if reading.is_of_income else "spending"
    return any(flow in CUES.names_in(text, "told") for text in told)


def _words_of(text: str) -> set[str]:
    return set(re.findall(r"\w+", folded(text)))
