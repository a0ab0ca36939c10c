"""Naming what a fact is about, so that a correction finds the fact that it corrects."""

import re
import tomllib
from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from conversations.memory.reading.languages import ENGLISH, Language, entries, languages
from conversations.memory.reading.words import terms

TOPICS = Path(__file__).with_suffix(".toml")
POSSESSIVE = re.compile(r"^(?:(?:my|our|the|user['’]?s?) |我的)+")
PERIODS = frozenset(terms("annual monthly weekly yearly"))
NEEDLESS = PERIODS | set(terms("account amount balance bill cost current debt gross new total"))


class Nature(StrEnum):
    INCOME = auto()
    COST = auto()
    DEBT = auto()
    HOLDING = auto()
    GOAL = auto()
    NUMBER = auto()
    ASPECT = auto()


@dataclass(frozen=True)
class Topic:
    key: str
    nature: Nature
    several: bool = False
    """People often have more than one."""
    covers: tuple[str, ...] = ()
    """The keys of the topics that its name may stand for."""

    def name(self, language: Language) -> str:
        lists = _tables()[self.key]
        return entries(lists.get(language.code, lists["en"]).partition(";")[0])[0]


@dataclass(frozen=True)
class Mention:
    topic: Topic
    start: int
    end: int
    name: str
    """What a subject calls it."""
    is_brand: bool = False


def topic(key: str) -> Topic:
    table = _tables()[key]
    return Topic(key, Nature(table["kind"]), "several" in table, tuple(table.get("covers", ())))


def mentions(text: str, language: Language) -> list[Mention]:
    """In order. Of two that overlap the longer counts: "car loan", and not "loan"."""
    found = [
        Mention(
            each,
            *word.span(),
            name=each.name(language) if role == "pointer" else word[0].lower(),
            is_brand=role == "brand",
        )
        for each, role, finder in _finders(language)
        for word in finder.finditer(text)
    ]
    kept: list[Mention] = []
    for mention in sorted(found, key=lambda mention: (mention.start, -mention.end)):
        if not kept or mention.start >= kept[-1].end:
            kept.append(mention)
    return kept


@cache
def _tables() -> dict[str, dict[str, Any]]:
    return tomllib.loads(TOPICS.read_text(encoding="utf-8"))


@cache
def _finders(language: Language) -> list[tuple[Topic, str, re.Pattern[str]]]:
    finders = []
    for key, table in _tables().items():
        names, _, pointers = table.get(language.code, "").partition(";")
        for role, listed in ("name", names), ("pointer", pointers):
            if listed:
                finders.append((topic(key), role, language.finder(listed)))
        if "brands" in table:
            finders.append((topic(key), "brand", ENGLISH.finder(table["brands"])))
    return finders


@dataclass(frozen=True)
class Thing:
    """What a subject stands for, whatever its wording or language."""

    topic: Topic | None
    aspect: str
    words: frozenset[str]
    """What tells it from others of its topic."""

    def may_be(self, other: "Thing") -> bool:
        """As "my loan" may be the car loan, and "the gym" the gym membership."""
        if self.aspect != other.aspect or not (self.topic or (self.words and other.words)):
            return False
        is_covered = self.topic and other.topic and other.topic.key in self.topic.covers
        is_akin = self.words <= other.words or other.words <= self.words
        return bool(self.topic == other.topic or is_covered) and is_akin


@lru_cache(maxsize=256)
def thing_of(subject: str) -> Thing:
    readings = (mentions(subject, language) for language in languages())
    named = max(readings, key=lambda found: sum(each.end - each.start for each in found))
    topics = [each.topic for each in named if each.topic.nature != Nature.ASPECT]
    main = min(topics, key=lambda t: (t.nature != Nature.GOAL, len(t.covers)), default=None)
    aspects = [each.topic.key for each in named if each.topic.nature == Nature.ASPECT]
    if main is None or main.nature not in (Nature.DEBT, Nature.HOLDING):
        aspects = [key for key in aspects if key not in ("payment", "fee")]
    rest = subject
    for each in reversed(named):
        if not each.is_brand and (each.topic == main or each.topic.nature == Nature.ASPECT):
            rest = f"{rest[: each.start]} {rest[each.end :]}"
    return Thing(main, " ".join(aspects), frozenset(terms(rest)) - NEEDLESS)


def filed_under(subject: str, known: Collection[str]) -> str:
    """The known subject that this is another name for, or else its own tidy form."""
    subject = POSSESSIVE.sub("", " ".join(subject.lower().replace("_", " ").split())).strip(" .:")
    if subject in known or not known:
        return subject
    return next((other for other in known if _are_one(subject, other)), subject)


def _are_one(subject: str, other: str) -> bool:
    """As "rent" and "monthly rent" are. An annual and a monthly bonus are two things."""
    thing, periods = thing_of(subject), [PERIODS.intersection(terms(s)) for s in (subject, other)]
    is_named = bool(thing.topic or thing.words)
    return is_named and thing == thing_of(other) and (not all(periods) or periods[0] == periods[1])
