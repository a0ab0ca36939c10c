"""Finding words in what people type, whatever its case, accents, width or digits."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")

# Of the scripts that put a space after a word. Unlike \w, this takes in Hindi's vowel signs.
LETTER = r"[a-z\u00df-\u00f6\u00f8-\u052f\u05d0-\u05ea\u0620-\u065f\u0900-\u0963]"
EDGE = rf"(?:(?<!{LETTER})|(?!{LETTER}))"
IS_EDGE = re.compile(EDGE)
# A Chinese comma and an ordinal's mark would lose their meaning in NFKC.
LOOKALIKES = dict(zip("−–—‐‑’ʼ٫٬٪॰〜，ºª", "-----''.'%.~，°°", strict=True))
COMMON_WORDS = {
    "en": "the i my is and for of with have to at what how",
    "fr": "je j'ai mon les est et pour une avec sur par mois",
    "de": "ich ist sind und der das mein meine fur eine mit bitte habe",
    "nl": "ik is zijn het een mijn voor met heb",
}


class Unclear(ValueError):
    """Its text says why, and what to write instead."""


class Hit(NamedTuple, Generic[T]):
    start: int
    end: int
    meaning: T


class Words(Generic[T]):
    """Words with their meanings, to look for on either side of a place in folded text."""

    def __init__(self, meanings: Mapping[str, T]) -> None:
        self.meanings = {fold(word): meaning for word, meaning in meanings.items()}
        self._lengths: dict[str, set[int]] = defaultdict(set)
        for word in self.meanings:
            self._lengths[word[0]].add(len(word))
            self._lengths[word[-1]].add(len(word))

    def after(self, text: str, place: int) -> Hit[T] | None:
        start = place + text.startswith(" ", place)
        lengths = self._lengths.get(text[start : start + 1], ())
        return self._longest(text, [(start, start + n) for n in lengths if start + n <= len(text)])

    def before(self, text: str, place: int) -> Hit[T] | None:
        end = place - text.endswith(" ", 0, place)
        lengths = self._lengths.get(text[end - 1 : end], ())
        return self._longest(text, [(end - n, end) for n in lengths if n <= end])

    def _longest(self, text: str, spans: list[tuple[int, int]]) -> Hit[T] | None:
        hits = [
            Hit(start, end, self.meanings[text[start:end]])
            for start, end in spans
            if text[start:end] in self.meanings
            and IS_EDGE.match(text, start)
            and IS_EDGE.match(text, end)
        ]
        return max(hits, key=lambda hit: hit.end - hit.start, default=None)


def fold(text: str) -> str:
    """In lower case and plain forms, letter for letter, so that places in it stay the same."""
    return text.lower() if text.isascii() else "".join(map(_plain, text))


def tidy(text: str) -> str:
    """A single value without its invisible marks and spare spaces."""
    shown = (c for c in unicodedata.normalize("NFKC", text) if unicodedata.category(c) != "Cf")
    return " ".join("".join(shown).split())


def listed(words: str) -> list[str]:
    """Spaces part the words of a list, and an underscore is a space within one."""
    return [word.replace("_", " ") for word in words.split()]


def table(words_by_meaning: Mapping[T, str]) -> dict[str, T]:
    return {word: meaning for meaning, words in words_by_meaning.items() for word in listed(words)}


def cues(words: str) -> Words[bool]:
    return Words(table({True: words}))


def any_of(words: Iterable[str]) -> str:
    """A pattern for folded text that prefers the longest word."""
    endings = defaultdict(list)
    for word in sorted({fold(word) for word in words}, key=lambda word: (-len(word), word)):
        endings[re.escape(word[0])].append(re.escape(word[1:]))
    return f"(?:{'|'.join(first + '(?:' + '|'.join(e) + ')' for first, e in endings.items())})"


def languages_of(text: str) -> set[str]:
    """A hint from folded text, for the few spellings whose meaning depends on the language."""
    words = set(re.findall(r"[a-z']+", text))
    found = {code for code, common in COMMON_WORDS.items() if words.intersection(common.split())}
    return found | {"ru"} if re.search("[а-я]", text) else found


@lru_cache(maxsize=4096)
def _plain(character: str) -> str:
    if character in LOOKALIKES:
        return LOOKALIKES[character]
    if character.isdecimal():
        return str(int(character))
    if character.isnumeric():  # Such as ² and ½.
        return character
    parts = unicodedata.normalize("NFKD", character).lower()
    if len(parts) == 1 or (parts[0] < "\u0980" and all(map(unicodedata.combining, parts[1:]))):
        return parts[0]
    return character
