"""Finding words in what people type, whatever its case, accents, width or digits."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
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
    "es pt": "de un una mi por el los tengo gano mes meu minha um uma em anos reais pesos euros r$",
    "nl": "ik is zijn het een mijn voor met heb",
}


class Unclear(ValueError):
    """Its text says why, and what to write instead."""


class Hit(NamedTuple, Generic[T]):
    start: int
    end: int
    meaning: T


@dataclass(frozen=True)
class Text:
    written: str
    folded: str
    """A place in one is the same place in the other."""
    alone: bool = False
    """A value in a field has no other words beside it, so more spellings are safe to read."""

    @classmethod
    def running(cls, written: str) -> "Text":
        return cls(written, fold(written))

    @classmethod
    def field(cls, written: str) -> "Text":
        value = tidy(written)
        return cls(value, fold(value), alone=True)

    def without(self, start: int, end: int) -> str:
        return f"{self.folded[:start]} {self.folded[end:]}"

    @cached_property
    def languages(self) -> set[str]:
        """A hint, for the few spellings whose meaning depends on the language."""
        words = set(re.findall(r"[a-z'$]+", self.folded))
        found = [codes for codes, common in COMMON_WORDS.items() if words & set(common.split())]
        if re.search("[а-я]", self.folded):
            found.append("ru")
        return {code for codes in found for code in codes.split()}


class Words(Generic[T]):
    """Words with their meanings, to look for on either side of a place in folded text."""

    def __init__(self, meanings: Mapping[str, T]) -> None:
        self.meanings = {fold(word): meaning for word, meaning in meanings.items()}
        self._lengths_from = _lengths_by_letter(self.meanings, 0)
        self._lengths_to = _lengths_by_letter(self.meanings, -1)

    def after(self, text: str, place: int) -> Hit[T] | None:
        """The longest that starts at the place, or one space on."""
        start = place + text.startswith(" ", place)
        for length in self._lengths_from.get(text[start : start + 1], ()):
            if start + length <= len(text) and (hit := self._at(text, start, start + length)):
                return hit
        return None

    def before(self, text: str, place: int) -> Hit[T] | None:
        end = place - text.endswith(" ", 0, place)
        for length in self._lengths_to.get(text[end - 1 : end], ()):
            if length <= end and (hit := self._at(text, end - length, end)):
                return hit
        return None

    def _at(self, text: str, start: int, end: int) -> Hit[T] | None:
        word = text[start:end]
        if word in self.meanings and IS_EDGE.match(text, start) and IS_EDGE.match(text, end):
            return Hit(start, end, self.meanings[word])
        return None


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
    """Words whose presence is all that matters."""
    return Words(table({True: words}))


def any_of(words: Iterable[str]) -> str:
    """A pattern for folded text that prefers the longest word. It branches on the first letter."""
    endings = defaultdict(list)
    for word in sorted({fold(word) for word in words}, key=lambda word: (-len(word), word)):
        endings[re.escape(word[0])].append(re.escape(word[1:]))
    branches = (f"{first}(?:{'|'.join(rests)})" for first, rests in endings.items())
    return f"(?:{'|'.join(branches)})"


def _lengths_by_letter(words: Iterable[str], index: int) -> dict[str, list[int]]:
    lengths = defaultdict(set)
    for word in words:
        lengths[word[index]].add(len(word))
    return {letter: sorted(found, reverse=True) for letter, found in lengths.items()}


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
