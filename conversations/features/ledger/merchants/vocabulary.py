"""`words.toml`, made quick to look things up in."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from conversations.finance.spelling import fold

Words = tuple[str, ...]

UNSPACED = "\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7af"
# Where a script has no spaces, each character is a word.
WORD = re.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+")
APOSTROPHES = re.compile("['’`]")


def words_of(text: str) -> Words:
    return tuple(WORD.findall(APOSTROPHES.sub("", fold(text))))


class Phrases:
    def __init__(self, phrases: Iterable[Words]) -> None:
        self._by_first: dict[str, list[Words]] = {}
        for phrase in sorted(phrases, key=len, reverse=True):
            self._by_first.setdefault(phrase[0], []).append(phrase)

    def at(self, words: Words, place: int) -> Words:
        """The longest that starts there, or none."""
        for phrase in self._by_first.get(words[place], ()):
            if words[place : place + len(phrase)] == phrase:
                return phrase
        return ()

    def within(self, words: Words) -> Iterator[Words]:
        for place, word in enumerate(words):
            if word in self._by_first and (phrase := self.at(words, place)):
                yield phrase


class Brand(NamedTuple):
    name: str
    category: str
    is_ambiguous: bool


class Vocabulary:
    def __init__(self) -> None:
        lists = tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))
        self.leading = Phrases(_phrases(lists["noise"]["leading"]))
        self.processors = set(_phrases(lists["noise"]["processors"]))
        self.ending = set(_phrases(lists["noise"]["ending"]))
        self.trailing = set(_phrases(lists["noise"]["trailing"]))
        self.cues = {name: set(_phrases(entries)) for name, entries in lists["cues"].items()}
        self.cue_phrases = Phrases(set().union(*self.cues.values()))
        self.card_issuers = {word for [word] in _phrases(lists["card_bills"]["issuers"])}
        self.card_bill_words = {word for [word] in _phrases(lists["card_bills"]["words"])}
        self.goods = {
            phrase: category
            for category, entries in lists["words"].items()
            for phrase in _phrases(entries)
        }
        self.ranks = {category: rank for rank, category in enumerate(lists["words"])}
        self.goods_phrases = Phrases(self.goods)
        self.compounds = tuple(word for [word] in _phrases(lists["compounds"]["endings"]))
        self.sidelines = {
            phrase: category
            for category, entries in lists["brands"]["sidelines"].items()
            for phrase in _phrases(entries)
        }
        ambiguous = _phrases(lists["brands"]["ambiguous"])
        self.brands = {
            phrase: Brand(spellings[0].strip(), category, phrase in ambiguous)
            for category, entries in lists["brands"]["in"].items()
            for spellings in (entry.split("|") for entry in entries.split(","))
            for phrase in map(words_of, spellings)
        }
        self.brand_phrases = Phrases(self.brands)


def _phrases(entries: str) -> list[Words]:
    return [words_of(entry) for entry in entries.split(",")]


vocabulary = cache(Vocabulary)
