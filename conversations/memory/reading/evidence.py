"""Checking a fact that a model reports against the message that it is said to come from."""

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal

from conversations.finance.figures import find_figures

CURRENCY = re.compile("[$€£¥₹₩]")
UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # Chinese and Japanese: each character counts as a word.
# Accents, and the vowel signs of Arabic, Indic scripts and Thai, which are no letters to `re`.
MARKS = "\u0300-\u036f\u064b-\u065f\u0900-\u0963\u0981-\u0dff\u0e31-\u0e3a\u0e47-\u0e4e"
WORD = re.compile(rf"[{UNSPACED}]|(?:[^\W\d_{UNSPACED}]|(?!\d)[{MARKS}])+")
DIGITS = re.compile(r"\d+(?:[.,]\d+)*")
TOKEN = re.compile(rf"{DIGITS.pattern}|{WORD.pattern}|{CURRENCY.pattern}|%")
# A value may add these to the user's words, as in "95,000 per year" for "95k a year".
FILLERS = {"a", "an", "the", "per", "of", "to", "in", "at", "on", "for", "and", "is", "has"}
STEM_LENGTH = 4


@dataclass(frozen=True)
class Finding:
    subject: str
    value: str
    quote: str


def verified(finding: Finding, source: str) -> Finding | None:
    """The finding with the source's own wording as its quote, or None if it is not borne out."""
    if (quote := _quotation(finding.quote, source)) is None:
        return None
    held, claimed = set().union(*_figures(quote)), _figures(f"{finding.subject}; {finding.value}")
    if any(readings.isdisjoint(held) for readings in claimed):
        return None
    # Models like to put a dollar sign before an amount that had none.
    value = CURRENCY.sub(lambda sign: sign[0] if sign[0] in quote else "", finding.value).strip()
    said, meant = _words(quote), _words(_without_figures(value)) - FILLERS
    if not (meant - _words(finding.subject) or _figures(value)):  # "rent: rent" says nothing.
        return None
    if not all(any(_akin(word, other) for other in said) for word in meant):
        return None
    return Finding(finding.subject, value, quote)


def _quotation(quote: str, source: str) -> str | None:
    """Where whole words and figures stand in the source, whatever the case and punctuation."""
    wanted = [_plain(token[0]) for token in TOKEN.finditer(quote)]
    tokens = list(TOKEN.finditer(source))
    plain = [_plain(token[0]) for token in tokens]
    for first, token in enumerate(tokens if wanted else []):
        if plain[first : first + len(wanted)] == wanted:
            start, end = token.start(), tokens[first + len(wanted) - 1].end()
            for figure in find_figures(source):  # Half a figure is another figure.
                if figure.start < end and start < figure.end:
                    start, end = min(start, figure.start), max(end, figure.end)
            return source[start:end]
    return None


def _figures(text: str) -> list[set[Decimal | str]]:
    """What each may mean. Digits that are no figure, such as a date's, mean themselves."""
    read: list[set[Decimal | str]] = [set(figure.readings) for figure in find_figures(text)]
    others = DIGITS.findall(_without_figures(text))
    return read + [{Decimal(digits) if digits.isdecimal() else digits} for digits in others]


def _without_figures(text: str) -> str:
    """But for the names of currencies, which are words to be borne out like any."""
    for figure in reversed(find_figures(text)):
        names = " ".join(figure.signs)
        text = f"{text[: figure.start]} {names} {text[figure.end :]}"
    return text


def _words(text: str) -> set[str]:
    return {_folded(word) for word in WORD.findall(text)}


def _plain(token: str) -> str:
    return re.sub("[.,]", "", _folded(token))


def _folded(word: str) -> str:
    return unicodedata.normalize("NFKC", word).casefold()


def _akin(word: str, other: str) -> bool:
    """The same word but for its ending: "month" and "monthly", "retire" and "retiring"."""
    shorter, longer = sorted([word, other], key=len)
    if len(shorter) < STEM_LENGTH:
        return longer in (shorter, f"{shorter}s")
    return longer.startswith(shorter[: max(len(shorter) - 2, STEM_LENGTH)])
