"""Checking a fact that a model reports against the message that it is said to come from."""

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal

SCALES = {
    **dict.fromkeys(["k", "thousand", "千"], 10**3),
    **dict.fromkeys(["万", "萬"], 10**4),
    **dict.fromkeys(["m", "million"], 10**6),
    **dict.fromkeys(["亿", "億"], 10**8),
    **dict.fromkeys(["bn", "billion"], 10**9),
}
CURRENCY = re.compile("[$€£¥₹₩]")
UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # Chinese and Japanese: each character counts as a word.
TOKEN = re.compile(
    rf"""
      (?P<digits> \d{{1,3}} (?:[ '’\u00a0\u202f]\d{{3}})+ (?!\d) (?:[.,]\d+)?
                | (?:(?<![\w.])\.)? \d+ (?:[.,]\d+)* )
      (?:\s? (?P<scale>{"|".join(SCALES)}) (?<![a-z](?=[a-z])) )?
    | [{UNSPACED}] | [^\W\d_{UNSPACED}]+ | {CURRENCY.pattern} | %
    """,
    re.VERBOSE | re.IGNORECASE,
)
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
    quote = _quotation(finding.quote, source)
    if quote is None or not _figures(f"{finding.subject}; {finding.value}") <= _figures(quote):
        return None
    # Models like to put a dollar sign before an amount that had none.
    value = CURRENCY.sub(lambda sign: sign[0] if sign[0] in quote else "", finding.value).strip()
    said, meant = _words(quote), _words(value) - FILLERS
    if not (meant - _words(finding.subject) or _figures(value)):  # "rent: rent" says nothing.
        return None
    if not all(any(_akin(word, other) for other in said) for word in meant):
        return None
    return Finding(finding.subject, value, quote)


def _quotation(quote: str, source: str) -> str | None:
    """Where whole words and figures stand in the source, whatever the case and punctuation."""
    wanted = [_meaning(token) for token in TOKEN.finditer(quote)]
    tokens = list(TOKEN.finditer(source))
    meanings = [_meaning(token) for token in tokens]
    for start, token in enumerate(tokens if wanted else []):
        if meanings[start : start + len(wanted)] == wanted:
            return source[token.start() : tokens[start + len(wanted) - 1].end()]
    return None


def _figures(text: str) -> set[Decimal | str]:
    return {_meaning(token) for token in TOKEN.finditer(text) if token["digits"]}


def _words(text: str) -> set[str]:
    return {_folded(token[0]) for token in TOKEN.finditer(text) if token[0].isalpha()}


def _meaning(token: re.Match[str]) -> Decimal | str:
    if not token["digits"]:
        return _folded(token[0])
    digits = re.sub(r"[^\d.,]", "", token["digits"])
    if re.fullmatch(r"(?!0)\d{1,3}([.,])(\d{2,3}\1)*\d{3}", digits):  # 1,450 and 1.450
        digits = re.sub("[.,]", "", digits)
    elif number := re.fullmatch(r"(\d*|[\d,]+(?=\.)|[\d.]+(?=,))[.,](\d+)", digits):  # 1.234,50
        digits = f"{re.sub('[.,]', '', number[1])}.{number[2]}"
    elif not digits.isdecimal():  # A date, such as 1.4.2026
        return digits
    return Decimal(digits) * SCALES.get(_folded(token["scale"] or ""), 1)


def _folded(word: str) -> str:
    return unicodedata.normalize("NFKC", word).casefold()


def _akin(word: str, other: str) -> bool:
    """The same word but for its ending: "month" and "monthly", "retire" and "retiring"."""
    shorter, longer = sorted([word, other], key=len)
    if len(shorter) < STEM_LENGTH:
        return longer in (shorter, f"{shorter}s")
    return longer.startswith(shorter[: max(len(shorter) - 2, STEM_LENGTH)])
