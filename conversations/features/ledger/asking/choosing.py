"""Whether a message is for the ledger. The less its words show, the more the ledger must know."""

import re

from conversations.intent.cues import count_words, folded
from conversations.intent.words import Words

from .question import CUES, OF_REGULAR_PAYMENTS
from .reading import Reading

LABEL_WORDS = 5
RANKINGS = ("categories", "merchants", "months", "largest", "latest", "average")
THAN_BEFORE = re.compile(r"\bthan (?:before|it was|they were|it used|they used)\b")


def is_for_the_ledger(reading: Reading, words: Words) -> bool:
    if reading.has_amounts:
        return False
    if not reading.calendar.coverage:
        return _wants_statements(reading, words)
    if _is_unmistakable(reading) and not _was_told(reading, words):
        return True
    if not _is_likely(reading, words):
        return False
    # For a part of a category that no row names, the answer lists the category's merchants.
    is_of_parts = all(CUES.names_in(each, "part") and " " not in each for each in reading.about)
    return bool(is_of_parts and reading.periods) or reading.subjects.are_found(reading.about)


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
    if (reading.is_beyond_us or reading.bounds) and re.search(
        "transaction|purchases|est purchase", reading.rest
    ):
        return wording.is_own or bool(reading.periods)
    if reading.previous:
        return wording.mood >= {"follows", "asks"} and len(" ".join(reading.about).split()) < 3
    is_of_a_sum = wording.verbs or (reading.ask == "total" and "past" in wording.mood)
    return bool(reading.periods and is_of_a_sum and wording.is_own)


def _is_likely(reading: Reading, words: Words) -> bool:
    wording, ask = reading.wording, reading.ask
    if reading.is_of_the_past or reading.previous:
        return True
    if _is_of_something_else(reading):
        return False
    if ask in OF_REGULAR_PAYMENTS:
        is_a_label = count_words(wording.text) <= LABEL_WORDS or re.search(
            r"\b(?:any|list|show|which \w+s\b)", reading.rest
        )
        return wording.is_own or bool(is_a_label or reading.periods) or reading.names_a_merchant
    if reading.periods or (reading.bounds and wording.verbs):
        return bool(reading.cues or reading.about)
    is_to_date = "to_date" in wording.mood and not wording.verbs
    is_past = is_to_date or re.search(r"\b(?:did|was|were)\b", reading.rest)
    if ask and (wording.is_own or is_past) and reading.names_a_merchant:
        return not _was_told(reading, words)
    if reading.about:
        is_asked = bool(wording.verbs) or ask in RANKINGS or bool(ask and "past" in wording.mood)
    else:  # "The total cost" or "my monthly payment" is likelier a loan's.
        is_asked = ask in ("months", "merchants") or bool(ask and "of_rows" in wording.mood)
    is_theirs = wording.is_own or (wording.is_terse and " the a" not in reading.rest)
    return is_asked and is_theirs and not _was_told(reading, words)


def _is_of_something_else(reading: Reading) -> bool:
    """As "Did Netflix shares go up?" and "My rent goes up in May" are."""
    wording = reading.wording
    if wording.verbs or not reading.about:
        return False
    if wording.is_own:
        return "asks" not in wording.mood and not reading.cues
    is_general = reading.rest.startswith(("is ", "are ")) and not THAN_BEFORE.search(reading.rest)
    return reading.passes_over_words or is_general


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
