"""The word lists that a message is read with. They are in `languages.toml`."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

LISTS = Path(__file__).with_suffix(".toml")
REFERENCE = re.compile(r"(?<!\?P)<(\w+)>")
NOTHING = "(?!)"
UNSPACED = ("zh", "ja")
TELLING = ("common", "own", "relatives", "supposed", "negated", "changed", "fillers")
TELLING_CHARACTERS = 1000
KNOWN_SHARE = 0.15
# A word may touch a figure, as in "1450/mo", but no other letter.
LETTER = r"[^\W\d_]"


@dataclass(frozen=True)
class Language:
    code: str

    def __getitem__(self, name: str) -> re.Pattern[str]:
        """What finds the entries of one list."""
        return _pattern(self.code, name)

    @property
    def reads_figures(self) -> bool:
        """Some have only the lists that tell whose a clause is."""
        return "fillers" in _lists()[self.code]

    def knows(self, text: str) -> bool:
        """False for a text that has hardly any of its words, and may be in any language."""
        opening = text[:TELLING_CHARACTERS]
        return _letters_known(opening, self) >= KNOWN_SHARE * sum(map(str.isalpha, opening))

    def first(self, name: str) -> str:
        return entries(_lists()[self.code][name])[0]

    def joined(self, *words: str) -> str:
        return ("" if self.code in UNSPACED else " ").join(filter(None, words))

    def finder(self, listed: str) -> re.Pattern[str]:
        """What finds the entries of any list, as whole words."""
        pattern = _expanded(self.code, listed).replace("'", "['’]")
        if self.code not in UNSPACED:
            edge = f"(?:(?<!{LETTER})|(?!{LETTER}))"
            pattern = edge + pattern + edge
        return re.compile(pattern, re.IGNORECASE)

    def blanked(self, text: str, *names: str) -> str:
        """The text with the words of these lists struck out, and all else where it was."""
        for name in names:
            text = self[name].sub(lambda word: "_" * len(word[0]), text)
        return text


ENGLISH = Language("en")


def languages() -> list[Language]:
    return [Language(code) for code in _lists()]


def language_of(text: str) -> Language:
    """By its commonest words, since "no", "se" and "was" mean one thing in each. Else English."""
    return _language_of(text[:TELLING_CHARACTERS])


@lru_cache(maxsize=64)  # A reply asks several times about each text.
def _language_of(opening: str) -> Language:
    return max(languages(), key=lambda language: _letters_known(opening, language))


def entries(listed: str) -> list[str]:
    return re.split(r",\s+", listed.strip() or NOTHING)


def _letters_known(text: str, language: Language) -> int:
    words = (word for name in TELLING for word in language[name].finditer(text))
    return len({at for word in words for at in range(*word.span())})


@cache
def _lists() -> dict[str, dict[str, str]]:
    return tomllib.loads(LISTS.read_text(encoding="utf-8"))


@cache
def _pattern(code: str, name: str) -> re.Pattern[str]:
    return Language(code).finder(f"<{name}>")


def _expanded(code: str, listed: str) -> str:
    def other_list(name: re.Match[str]) -> str:
        return _expanded(code, _lists()[code].get(name[1], ""))

    return REFERENCE.sub(other_list, f"(?:{'|'.join(entries(listed))})")
