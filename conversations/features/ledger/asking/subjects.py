"""Which rows a question's words stand for."""

import re
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property

from django.db import connection

from conversations.intent.cues import Cue, folded

from ..categories import Category
from ..merchants.vocabulary import vocabulary, words_of
from ..selection import Selection
from .question import CUES

DESCRIPTIONS_TRIED = 20
SHORTEST_MISTYPED, LIKENESS = 5, 0.85
CATEGORY_LIKENESS = 0.88  # "Shipping" is not shopping.
# Steps through the index from each name to the next, where DISTINCT would read every row.
MERCHANTS = """
    WITH RECURSIVE names(name) AS (
        SELECT CAST('' AS text)
        UNION ALL
        SELECT (
            SELECT MIN(merchant) FROM ledger_transaction
            WHERE owner_id = %(owner)s AND merchant > name AND statement_id NOT IN (
                SELECT id FROM ledger_statement WHERE owner_id = %(owner)s AND NOT is_shown
            )
        ) FROM names WHERE name IS NOT NULL
    )
    SELECT name FROM names WHERE name <> ''
"""


@dataclass(frozen=True)
class Subject:
    name: str = ""
    phrase: str = ""
    """As it follows an amount, with a space ahead of it."""
    selection: Selection = field(default_factory=Selection)
    is_found: bool = True
    """If not, the selection is of the category that it might be in, if there is one."""


@dataclass
class Subjects:
    owner_id: int

    def named(self, phrases: list[str]) -> list[Subject]:
        subjects = [subject for phrase in phrases for subject in self._named(phrase)]
        distinct = {each.selection if each.is_found else each.name: each for each in subjects}
        return list(distinct.values()) or [Subject()]

    def are_found(self, phrases: list[str]) -> bool:
        return all(subject.is_found for subject in self.named(phrases))

    def has_heard_of(self, phrase: str) -> bool:
        """Whether it holds a category, a part of one or a merchant. No description is searched."""
        if CUES.found_in(phrase, "category", "part"):
            return True
        return any(map(self._merchant, phrase.split())) or bool(self._mistyped(phrase))

    def name_a_merchant(self, phrases: list[str]) -> bool:
        return any(map(self._merchant, phrases))

    def trimmed(self, phrase: str) -> str:
        """A "Marriott stay" is all that Marriott took, but "Uber Eats" is not Uber."""
        words = phrase.split()
        if len(words) < 2 or self._merchant(phrase) or words_of(phrase) in vocabulary().brands:
            return phrase
        for *name, other in (words, [*words[1:], words[0]]):
            pattern = _pattern(" ".join(name))
            if other.islower() and any(map(pattern.fullmatch, self._merchants.values())):
                return " ".join(name)
        return phrase

    def _named(self, phrase: str) -> list[Subject]:
        cues = CUES.found_in(phrase.replace("_", " "), "category")
        rest = _without(cues, phrase)
        if not rest:
            return [_category(Category(name)) for cue in cues for name in cue.name.split()]
        # A merchant is narrower than its category, so "coffee at Costa" is all that Costa took.
        is_a_kind = bool(cues and CUES.names_in(rest, "part"))
        for words in dict.fromkeys([phrase] if is_a_kind else [phrase, rest]):
            if subject := self._merchant(words) or self._mention(words):
                return [subject]
        parts = CUES.found_in(phrase, "part")
        if (
            parts
            and (name := _without([*cues, *parts], phrase))
            and (subject := self._merchant(name))
        ):
            return [subject]  # As in "gas at Shell".
        wider = [cue.name for cue in [*cues, *parts] if " " not in cue.name]
        if not wider and (subject := self._mistyped(rest)):
            return [subject]
        selection = Selection(category=Category(wider[0]) if wider else None)
        return [Subject(phrase, f" on “{phrase}”", selection, is_found=False)]

    @cached_property
    def _merchants(self) -> dict[str, str]:
        """Each name, with its plain spelling."""
        with connection.cursor() as cursor:
            cursor.execute(MERCHANTS, {"owner": self.owner_id})
            return {name: _plain(name) for [name] in cursor.fetchall()}

    def _merchant(self, words: str) -> Subject | None:
        pattern, names = _pattern(words), self._merchants.items()
        found = {name: match for name, plain in names if (match := pattern.search(plain))}
        if len(found) == 1:
            return _at(*found)
        spellings = (name[match.start() : match.end("stem")] for name, match in found.items())
        return _containing(min(spellings, key=len)) if found else None

    def _mistyped(self, words: str) -> Subject | None:
        typed = folded(words)
        if kinds := get_close_matches(typed, Category.values, cutoff=CATEGORY_LIKENESS):
            return _category(Category(kinds[0]))
        names = {plain: name for name, plain in self._merchants.items() if plain[:1] == typed[0]}
        close = get_close_matches(typed, names, cutoff=LIKENESS)
        return _at(names[close[0]]) if len(close) == 1 and len(typed) >= SHORTEST_MISTYPED else None

    def _mention(self, words: str) -> Subject | None:
        """Only as whole words: "gas" is not in "Las Vegas"."""
        subject, pattern = _containing(words), _pattern(words)
        texts = subject.selection.rows(self.owner_id).order_by("date").values_list("description")
        is_a_word = any(pattern.search(_plain(text)) for [text] in texts[:DESCRIPTIONS_TRIED])
        return subject if is_a_word else None


def _without(cues: list[Cue], phrase: str) -> str:
    return "".join(
        " " if any(cue.start <= at < cue.end for cue in cues) else letter
        for at, letter in enumerate(phrase)
    ).strip()


def _category(category: Category) -> Subject:
    return Subject(category.label, f" on {category.label.lower()}", Selection(category=category))


def _at(merchant: str) -> Subject:
    return Subject(merchant, f" at {merchant}", Selection(merchant=merchant))


def _containing(text: str) -> Subject:
    return Subject(f"“{text}”", f" on “{text}”", Selection(q=text))


def _plain(text: str) -> str:
    return text.lower() if text.isascii() else folded(text)


def _pattern(words: str) -> re.Pattern[str]:
    """Whatever the spaces, punctuation and plural, so that "mcdonalds" is "McDonald's"."""
    letters = re.sub(r"\W|(?<=\w{3})'?s$", "", folded(words))
    stem = r"(?:\W*| (?:a|and|the|of) )".join(letters) or re.escape(words)
    return re.compile(rf"(?<![a-z])(?P<stem>{stem})(?:'?s)?(?![a-z])")
