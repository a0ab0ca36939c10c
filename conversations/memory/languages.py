"""The word lists that a message is read with. They are in `languages.toml`."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

LISTS = Path(__file__).with_suffix(".toml")
REFERENCE = re.compile(r"<(\w+)>")
NOTHING = "(?!)"


@dataclass(frozen=True)
class Language:
    code: str

    def __getitem__(self, name: str) -> re.Pattern[str]:
        """What finds the entries of one list, as whole words."""
        return _pattern(self.code, name)


def language_of(text: str) -> Language:
    """By its commonest words, since "no", "se" and "was" mean one thing in each. Else English."""
    return max(map(Language, _lists()), key=lambda language: len(language["common"].findall(text)))


@cache
def _lists() -> dict[str, dict[str, str]]:
    return tomllib.loads(LISTS.read_text(encoding="utf-8"))


@cache
def _pattern(code: str, name: str) -> re.Pattern[str]:
    entries = _alternatives(code, name).replace("'", "['’]")
    if code not in ("zh", "ja"):
        entries = rf"(?<!\w){entries}(?!\w)"
    return re.compile(entries, re.IGNORECASE)


def _alternatives(code: str, name: str) -> str:
    entries = re.split(r",\s+", _lists()[code].get(name, NOTHING).strip())
    return REFERENCE.sub(lambda other: _alternatives(code, other[1]), f"(?:{'|'.join(entries)})")
