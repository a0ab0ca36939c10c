"""Finding the words that a `cues.toml` lists."""

import re
import tomllib
import unicodedata
from functools import cache
from importlib.resources import files
from typing import NamedTuple

# Scripts in which a word may touch the next: Devanagari, kana, Han and Hangul.
UNSPACED = "\u0900-\u097f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
WORD = re.compile(rf"[^\W\d_{UNSPACED}]+|[{UNSPACED}]{{1,2}}")
# Latin, Greek and Cyrillic, once folded. A wider set takes seconds to compile into every cue.
LETTER = "[a-z\u00df-\u052f]"
EDGE = f"(?!(?<={LETTER}){LETTER})"
GAP = r"[^?!。\n]{0,60}?"


class Cue(NamedTuple):
    name: str
    start: int
    end: int


class Cues:
    """The tables of one package's `cues.toml`."""

    def __init__(self, package: str) -> None:
        self._package = package

    def table(self, name: str) -> dict[str, str]:
        return _table(self._package, name)

    def found_in(self, text: str, *tables: str) -> list[Cue]:
        """In order, and without those that are part of a longer one, as "pay" is of "pay off"."""
        plain = folded(text)
        found = [
            Cue(name, *match.span())
            for table in tables
            for name, pattern in _patterns(self._package, table).items()
            for match in pattern.finditer(plain)
        ]
        kept: list[Cue] = []
        for cue in sorted(found, key=lambda cue: (cue.start, -cue.end)):
            if not kept or cue.end > kept[-1].end:
                kept.append(cue)
        return kept

    def names_in(self, text: str, table: str) -> set[str]:
        """Which of a table's lists have a word in the text."""
        plain, patterns = folded(text), _patterns(self._package, table)
        return {name for name, pattern in patterns.items() if pattern.search(plain)}

    def respelled(self, text: str, table: str) -> str:
        """With each of a table's words put right where a finger slipped."""
        slips = _slips(self._package, table)
        return re.sub("[A-Za-z]{4,}", lambda word: slips.get(word[0].lower(), word[0]), text)


COMMON = Cues(__package__)


def count_words(text: str) -> int:
    return len(WORD.findall(text))


def folded(text: str) -> str:
    """In lower case and without accents, each character in its place."""
    return "".join(map(_folded, text))


@cache
def _table(package: str, name: str) -> dict[str, str]:
    return dict(tomllib.loads(files(package).joinpath("cues.toml").read_text("utf-8"))[name])


def _folded(character: str) -> str:
    base = unicodedata.normalize("NFKD", "'" if character == "’" else character)[0]
    return (base if base.isascii() else character).lower()[0]


@cache
def _patterns(package: str, name: str) -> dict[str, re.Pattern[str]]:
    patterns = {}
    for cue, listed in _table(package, name).items():
        longest_first = sorted(_phrases(listed), key=len, reverse=True)
        patterns[cue] = re.compile(f"{EDGE}(?:{'|'.join(map(_expression, longest_first))}){EDGE}")
    return patterns


@cache
def _slips(package: str, name: str) -> dict[str, str]:
    """Two letters swapped or, in a longer word, one missed or doubled."""
    phrases = [
        phrase.rstrip("*")
        for listed in _table(package, name).values()
        for phrase in _phrases(listed)
    ]
    slips = {}
    for word in filter(re.compile("[a-z]{4,}").fullmatch, phrases):
        for at in range(1, len(word) - 1):
            start, letter, rest = word[:at], word[at], word[at + 1 :]
            slips[start + rest[0] + letter + rest[1:]] = word
            if len(word) > 4:
                slips[start + rest] = slips[start + 2 * letter + rest] = word
    return {slip: word for slip, word in slips.items() if slip not in phrases}


def _phrases(listed: str) -> list[str]:
    phrases = re.split("[,\n]", folded(listed.replace("…", "~")))
    return list(filter(None, map(str.strip, phrases)))


def _expression(phrase: str) -> str:
    if "~" in phrase:
        return (EDGE + GAP + EDGE).join(_expression(part.strip()) for part in phrase.split("~"))
    escaped = re.escape(phrase).replace("'", "'?")
    return escaped.replace(r"\*", r"[^\W\d_]*").replace(r"\ ", r"[\s-]+")
