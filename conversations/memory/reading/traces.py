"""Recognising a fact's value in other text, however it is spelt there."""

import re
from collections.abc import Collection
from decimal import Decimal
from enum import IntEnum
from functools import cached_property

from conversations.finance.figures import Figure, Kind, find_figures
from conversations.finance.reading.number_words import NUMBERS, SCALES
from conversations.finance.spelling import fold
from conversations.memory.reading.languages import language_of, languages
from conversations.memory.reading.phrases import Phrase
from conversations.memory.reading.subjects import mentions, thing_of
from conversations.memory.reading.words import terms

NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
GROUPED = re.compile(r"(?<![\d.,])\d{1,3}(?:(?:[\s'’_,.]|\{,\}|\\,)\d{3})+(?!\d)|\d+(?:[ -]\d+)+")
SENTENCE_END = re.compile(r"\n|(?<=[a-z]{4}[.!?]) |。")
COMMON_NUMBERS = frozenset([*range(13), *range(20, 100, 10)])
SHORTEST_CODE = 3
SHORTEST_NAME = 4
ROUNDING = Decimal("0.02")


class Trace(IntEnum):
    NONE = 0
    FAINT = 1
    """It may be chance, as a "50" is. It counts only where the fact's subject is spoken of."""
    CLEAR = 2


class Value:
    def __init__(self, subject: str, text: str, kept: Collection[str] = ()) -> None:
        """What it shares with the `kept` values is not looked for."""
        self.thing, self.text = thing_of(subject), text
        self.subject_terms = set(terms(subject))
        others = "; ".join(kept)
        figures = find_figures(text)
        self.kept = {number for figure in find_figures(others) for number in figure.readings}
        self.figures = [figure for figure in figures if self.kept.isdisjoint(figure.readings)]
        self.codes = _digits(_without(figures, text)) - _digits(others)

        unlisted = [word[0] for word in Phrase(text, 0, figures, language_of(text)).other_words]
        said = set(terms(" ".join(unlisted) if figures else text))
        self.words = said - self.subject_terms or (set() if figures else said)
        if self.words <= set(terms(others)):
            self.words = set()
        # Neither an everyday "paid off" nor the "roughly" of "roughly 900" tells much by itself.
        self.words_tell = len(self.words) > 1 if figures else bool(unlisted)
        names = (w for w in unlisted if w[0].isupper() and len(w) >= SHORTEST_NAME)
        names = (name for name in names if not text.startswith(name))
        self.names = set(terms(" ".join(names))) & self.words - set(terms(others))

    def is_named_in(self, text: str) -> bool:
        """Whether the text speaks of the fact's subject, in any language."""
        if _among(self.subject_terms, text):
            return True
        topic = self.thing.topic
        found = (each.topic for language in languages() for each in mentions(text, language))
        return topic is not None and topic in found

    def trace_in(self, text: str) -> Trace:
        return max(self._by_figures(text), self._by_digits(text), self._by_words(text))

    def _by_figures(self, text: str) -> Trace:
        if not self.figures:
            return Trace.NONE
        # Reading figures is slow, and a whole history is searched.
        sentences = filter(self._may_hold_a_figure, SENTENCE_END.split(text))
        said = [figure for sentence in sentences for figure in find_figures(sentence)]
        said = [figure for figure in said if not self.kept.issuperset(figure.readings)]
        return max((_likeness(a, b) for a in self.figures for b in said), default=Trace.NONE)

    def _by_digits(self, text: str) -> Trace:
        """Ages, dates and card numbers are no figures, and nor is a sum in a formula or a name."""
        found = self._spellings & _digits(text) if self._spellings else set()
        if any(len(digits) >= SHORTEST_CODE for digits in found):
            return Trace.CLEAR
        return Trace.FAINT if found else Trace.NONE

    def _by_words(self, text: str) -> Trace:
        found = _among(self.words, text)
        if found & self.names or (self.words_tell and found and found == self.words):
            return Trace.CLEAR
        return Trace.FAINT if found and 2 * len(found) >= len(self.words) else Trace.NONE

    @cached_property
    def _numbers(self) -> set[Decimal]:
        return {abs(number) for figure in self.figures for number in figure.readings}

    @cached_property
    def _spellings(self) -> set[str]:
        return self.codes | {f"{n:f}" for n in self._numbers if n >= 10 ** (SHORTEST_CODE - 1)}

    @cached_property
    def _beginnings(self) -> set[str]:
        """How its digits can begin in any unit, as in 1.45k, 1万4500 or 1.5 years."""
        terms_in_years = {n / 12 for f in self.figures if f.kind == Kind.TERM for n in f.readings}
        nearby = (n * (1 + k * ROUNDING / 2) for n in self._numbers for k in range(-2, 3))
        leads = {_lead(f"{number:f}") for number in (*nearby, *terms_in_years)}
        return leads | {lead[:1] for lead in leads}

    @cached_property
    def _number_words(self) -> re.Pattern[str]:
        """A sum of hundreds cannot be spelt out without a word for at least a hundred."""
        smallest = min(self._numbers)
        floor = 100 if smallest >= 100 else 0
        words = {fold(word) for word, worth in (NUMBERS | SCALES).items() if worth >= floor}
        spelt = (word for word in words if len(word) > 2 or not word.isascii())
        return re.compile("|".join(map(re.escape, spelt)))

    def _may_hold_a_figure(self, sentence: str) -> bool:
        folded = fold(sentence)
        leads = map(_lead, NUMBER.findall(folded))
        return not self._beginnings.isdisjoint(leads) or bool(self._number_words.search(folded))


def _lead(number: str) -> str:
    return re.sub(r"\D", "", number).lstrip("0")[:2].rstrip("0")


def _digits(text: str) -> set[str]:
    folded = fold(text)
    joined = {re.sub(r"\D", "", groups) for groups in GROUPED.findall(folded)}
    return joined | set(NUMBER.findall(folded))


def _without(figures: list[Figure], text: str) -> str:
    for figure in reversed(figures):
        text = f"{text[: figure.start]};{text[figure.end :]}"
    return text


def _among(wanted: set[str], text: str) -> set[str]:
    lower = text.lower()
    if not wanted or (text.isascii() and not any(term[:-1] in lower for term in wanted)):
        return set()
    # Chinese goes by pairs of characters, so a word of one is never among the terms.
    single = {term for term in wanted if len(term) == 1 and not term.isascii() and term in text}
    return single | wanted.intersection(terms(text))


def _likeness(own: Figure, said: Figure) -> Trace:
    """A bare number may be of any kind. 91,234 is clearly "91k", and faintly "91,000"."""
    if own.kind != said.kind and (said.kind != Kind.AMOUNT or said.signs):
        return Trace.NONE
    trace = Trace.NONE
    for ours in map(abs, own.readings):
        for theirs in map(abs, said.readings):
            if (gap := abs(ours - theirs)) > ours * ROUNDING:
                continue
            if gap < said.step and own.kind != Kind.TERM and ours not in COMMON_NUMBERS:
                return Trace.CLEAR
            if gap < max(said.step, Decimal(10) ** int(theirs.normalize().as_tuple().exponent)):
                trace = Trace.FAINT
    return trace
