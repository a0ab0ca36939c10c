"""A name from a description, without the bank's words, numbers and places around it."""

import re
from itertools import takewhile

from .vocabulary import vocabulary, words_of

MOST_WORDS = 5
# A field ends at a wide gap or a mark. One between digits stays, as in a date.
FIELD_END = re.compile(
    r"\s{2,}|\s[-–/]\s|[,;|\\\t\n*]|(?<!\d)[/:]|[/:](?!\d)|\.(?=(?i:com|co\.uk|net)\b)"
    r"|(?<=[^\W\d]{2})[-.](?=\d\d)|-(?=\S*@)|(?<=^UPI)-"
)
NUMBER = re.compile(r"#|\d.*\d|^\d$|[xX]{4}")
INITIAL = re.compile(r"(?<![^\s&-])\w")
MARKS = " -.:_'\"()"


def tidy_name(description: str) -> str:
    """Empty if it has no words at all."""
    before, star, after = description.partition("*")
    if star and words_of(before)[-1:] in vocabulary().processors and after.strip():
        description = after
    fields = [field.split() for field in FIELD_END.split(description)]
    for field in fields:
        if name := _name_in(field):
            return _capitalised(name)
    plain = [token for field in fields for token in field if not NUMBER.search(token)]
    return _capitalised(plain[:MOST_WORDS])


def _capitalised(tokens: list[str]) -> str:
    return INITIAL.sub(lambda letter: letter[0].title(), " ".join(tokens).lower()).strip(MARKS)


def _name_in(tokens: list[str]) -> list[str]:
    if not (tokens := _without_lead(tokens)):
        return []
    name = [tokens[0], *takewhile(_goes_on, tokens[1:])]
    while length := _trailing(name):
        del name[-length:]
    return name[:MOST_WORDS]


def _without_lead(tokens: list[str]) -> list[str]:
    leading, place = vocabulary().leading, 0
    keys = tuple("".join(words_of(token)) for token in tokens)
    while place < len(tokens):
        parts = words_of(tokens[place])
        if phrase := leading.at(keys, place):
            place += len(phrase)
        elif NUMBER.search(tokens[place]) or all(leading.at((part,), 0) for part in parts):
            place += 1
        else:
            break
    return tokens[place:]


def _goes_on(token: str) -> bool:
    return not NUMBER.search(token) and words_of(token) not in vocabulary().ending


def _trailing(name: list[str]) -> int:
    """How many of its last words are no part of it."""
    for length in (2, 1):
        if len(name) > length and words_of(" ".join(name[-length:])) in vocabulary().trailing:
            return length
    return 0
