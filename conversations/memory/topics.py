"""The things that money facts are commonly about. They are in `topics.toml`."""

import re
import tomllib
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cache
from pathlib import Path
from typing import Any

from conversations.memory.languages import ENGLISH, Language, entries

TOPICS = Path(__file__).with_suffix(".toml")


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
