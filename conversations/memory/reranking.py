"""A closer look at the shortlist: how likely is each passage to hold what was asked for?"""

import math
import re
from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass

from conversations.memory.need import Need
from conversations.memory.ranking import STANDS_OUT, TYPICAL_CHARACTERS, Place
from conversations.memory.reading.words import QUESTION_MARKS

OWN = re.compile(r"\b(?:i|me|my|we|our)\b", re.IGNORECASE)
NEWS = re.compile(r"\b(?:yesterday|tomorrow|last|next|ago|recently|just|started|got|went)\b", re.I)
DIGIT = re.compile(r"\d")

# The log of the odds is the weighted sum of these signs. docs/benchmarks.md says how it was fitted.
WEIGHTS = {
    "words": 0.9,
    "meaning": 3.2,
    "words and meaning": -2.0,
    "terms": 2.5,
    "covered with the message before": 1.3,
    "covered with its neighbours": 1.3,
    "covered by its conversation": 1.1,
    "best of its conversation": 1.4,
    "best that the same side said beside it": 0.55,
    "follows a match": -0.3,
    "answers a match": 1.0,
    "is a question": -0.7,
    "opens its conversation": 0.65,
    "is about its speaker": 0.5,
    "tells news": 0.4,
    "has a figure": 0.6,
    "its message's length": -2.5,
    "its own length": -0.7,
}
# How far below the best a passage may be, and how much of the question it must cover or mean.
FALL_OFF = {Need.HISTORY: 6, Need.BACKGROUND: 3, Need.CLOSE_MATCHES: 2}
LEAST_COVERED = {Need.HISTORY: 0, Need.BACKGROUND: 0.25, Need.CLOSE_MATCHES: 0.7}
LEAST_COSINE = {Need.HISTORY: 0, Need.BACKGROUND: 0.3, Need.CLOSE_MATCHES: 0.6}


@dataclass(frozen=True)
class Match:
    place: Place
    words: float
    meaning: float
    """This and `words` are shares of the best score."""
    cosine: float
    terms: frozenset[str]
    """Those of the question that it holds."""

    @property
    def score(self) -> float:
        return self.words + self.meaning


def reranked(
    texts: dict[int, str], matches: list[Match], rarity: dict[str, float], need: Need
) -> list[int]:
    """The ids of those texts that are worth reading, best first. `matches` has their neighbours."""
    around = Surroundings(texts, matches, rarity)
    odds = {
        match.place.id: sum(WEIGHTS[name] * value for name, value in around.signs(match).items())
        for match in matches
        if match.place.id in texts and around.bears(match, need)
    }
    best = max(odds.values(), default=0)
    odds |= {
        match.place.id: best + 1e-6 for match in around.standing_out() if match.place.id in odds
    }
    kept = [pk for pk in odds if odds[pk] > best - FALL_OFF[need]]
    return sorted(kept, key=lambda pk: (odds[pk], pk), reverse=True)


class Surroundings:
    def __init__(
        self, texts: dict[int, str], matches: list[Match], rarity: dict[str, float]
    ) -> None:
        self.texts, self.matches, self.rarity = texts, matches, rarity
        self.scores: dict[Hashable, float] = defaultdict(float)
        self.terms: dict[Hashable, set[str]] = defaultdict(set)
        for match in matches:
            for whole in match.place.message, match.place.conversation:
                self.scores[whole] = max(self.scores[whole], match.score)
                self.terms[whole] |= match.terms
        self.questions = {m.place.message for m in matches if _asks(texts.get(m.place.id, ""))}
        self.most_terms = max((len(match.terms) for match in matches), default=0) or 1
        self.findable = self._worth(set().union(*(match.terms for match in matches))) or 1

    def signs(self, match: Match) -> dict[str, float]:
        place, text = match.place, self.texts[match.place.id]
        beside = {step: (place.conversation, place.position + step) for step in (-2, -1, 1, 2)}
        before = beside[-1]

        def covered(*wholes: Hashable) -> float:
            terms = match.terms.union(*(self.terms[whole] for whole in wholes))
            return self._worth(terms) / self.findable

        return {
            "words": match.words,
            "meaning": match.meaning,
            "words and meaning": match.words * match.meaning,
            "terms": len(match.terms) / self.most_terms,
            "covered with the message before": covered(before),
            "covered with its neighbours": covered(*beside.values()),
            "covered by its conversation": covered(place.conversation),
            "best of its conversation": self.scores[place.conversation],
            "best that the same side said beside it": max(self.scores[beside[n]] for n in (-2, 2)),
            "follows a match": self.scores[before],
            "answers a match": self.scores[before] * (before in self.questions),
            "is a question": _asks(text),
            "opens its conversation": 4 / max(place.position + 2, 4),
            "is about its speaker": min(len(OWN.findall(text)) / 3, 1),
            "tells news": bool(NEWS.search(text)),
            "has a figure": bool(DIGIT.search(text)),
            "its message's length": math.log(max(place.message_length / TYPICAL_CHARACTERS, 1)),
            "its own length": math.log(len(text) + 40),
        }

    def bears(self, match: Match, need: Need) -> bool:
        is_stated = match.place.is_the_users and not _asks(self.texts[match.place.id])
        if need is Need.CLOSE_MATCHES and not is_stated:
            return False
        # A personal question may be about several things, some of which were never mentioned.
        is_about_them = is_stated and need is Need.BACKGROUND
        asked = self.findable if is_about_them else self._worth(self.rarity) or 1
        covered = self._worth(match.terms) / asked
        return covered >= LEAST_COVERED[need] or match.cosine >= LEAST_COSINE[need]

    def standing_out(self) -> list[Match]:
        """Far ahead of every other message, which makes up for any length."""
        of_messages = {
            match.place.message: self.scores[match.place.message] for match in self.matches
        }
        first, second, *_ = [*sorted(of_messages.values(), reverse=True), 0, 0]
        return [match for match in self.matches if match.score == first > second * STANDS_OUT]

    def _worth(self, terms: Iterable[str]) -> float:
        return sum(self.rarity[term] for term in terms)


def _asks(text: str) -> bool:
    return text.rstrip().endswith(tuple(QUESTION_MARKS))
