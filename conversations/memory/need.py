"""How much of the past a message needs. Recalled text takes time to read, and most need none.

The cues are English. A personal question in another language is taken to need all there is.
"""

import re
from enum import Enum, auto

from conversations.memory.reading.languages import ENGLISH, language_of
from conversations.memory.reading.words import is_small_talk, terms

READ_CHARACTERS = 2000
NAME = re.compile(r"(?<=[\w,] )(?<!\ba )(?<!\ban )[A-Z][a-z]+|\b[A-Z][a-z]+(?=['’]s\b)")


class Need(Enum):
    NOTHING = auto()
    CLOSE_MATCHES = auto()
    """A general question gets only what the user has stated about that very thing."""
    BACKGROUND = auto()
    """A personal or particular one gets the few passages that bear on it most."""
    HISTORY = auto()
    """One about the past gets all that may hold the answer."""


def need_of(message: str, last_turn: str = "") -> Need:
    text = message[:READ_CHARACTERS]
    if is_small_talk(message):
        return Need.NOTHING
    if ENGLISH["looks_back"].search(text) or _is_foreign_and_personal(text):
        return Need.HISTORY
    is_personal = ENGLISH["personal"].search(text)
    if last_turn and not is_personal and _follows_up(text, last_turn):
        return Need.NOTHING
    if is_personal:
        return Need.HISTORY if ENGLISH["asks_for_a_fact"].search(text) else Need.BACKGROUND
    if ENGLISH["textbook"].search(text):
        return Need.CLOSE_MATCHES if names_in(text) else Need.NOTHING
    is_particular = ENGLISH["particular"].search(text) or names_in(text)
    return Need.BACKGROUND if is_particular or any(map(str.isdigit, text)) else Need.CLOSE_MATCHES


def names_in(message: str) -> tuple[str, ...]:
    """As terms. A question that names someone out of the user's past is about that past."""
    return tuple(terms(" ".join(NAME.findall(message[:READ_CHARACTERS]))))


def _follows_up(text: str, last_turn: str) -> bool:
    """It brings up nothing new, and no name that the past may know more about."""
    rest = ENGLISH["rewording"].sub(" ", text)
    return set(terms(rest)) <= set(terms(last_turn)) and not names_in(text)


def _is_foreign_and_personal(text: str) -> bool:
    if any(letter.isalpha() and not letter.isascii() for letter in text):
        return True
    language = language_of(text)
    cues = ("own", "earlier", "advice")
    return language != ENGLISH and any(language[cue].search(text) for cue in cues)
