"""Numbers in folded text, in digits, in words or in both: 1,234.50, 5 lakh, 1万2000, 三十."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from math import prod
from typing import NamedTuple

from conversations.finance.reading import cldr, number_words
from conversations.finance.spelling import EDGE, IS_EDGE, Hit, Words, any_of, cues, fold

ONE = Decimal(1)
MOST_PARTS = 16
DIGITS = re.compile(r"(?:(?<![\w.,)%/])\.|(?<![^-$€£ ]),|(?<!\d))\d+(?:[.,']\d+)*")
GROUPED = re.compile(
    r"(?P<whole>[1-9]\d{0,2}(?P<mark>[.,'])(?:\d{2,3}(?P=mark))*\d{3})"
    r"(?:(?!(?P=mark))[.,](?P<fraction>\d+))?"
)
PLAIN = re.compile(r"\d*[.,]?\d+")
JOINT = re.compile(rf" ?{any_of(number_words.AND)} ?|[ -]|")
POINT = re.compile(rf" ?{any_of(number_words.POINT)} ?")
AND_A_HALF = cues(number_words.AND_A_HALF)
SHORT_SCALES = Words(number_words.SHORT_SCALES)
# After a space these are likelier a measure or a word.
ONLY_TOUCHING = {"w", "l", "b", "к", "mm"}
EAST_ASIAN = re.compile(r"[\u3000-\ud7a3]")
CHINESE = re.compile(r"[\u3000-\u9fff]")


@dataclass(frozen=True)
class Numeral:
    start: int
    end: int
    digits: str
    """As written. Words, and digits in several parts, are added up and put into digits."""
    scale: Decimal = ONE
    is_spelled: bool = False
    is_lone_scale: bool = False
    """Such as "grand", which by itself is seldom a number."""

    @property
    def small(self) -> Decimal | None:
        """Its digits, if a lone mark is a decimal one, as in any rate or term."""
        plain = as_plain(self.digits)
        return as_grouped(self.digits) if plain is None else plain

    @property
    def size(self) -> Decimal:
        """Near enough to tell a small number from a large one."""
        return (as_grouped(self.digits) or self.small or 0) * self.scale


class Part(NamedTuple):
    """A run of digits, or one word."""

    start: int
    end: int
    value: Decimal
    is_scale: bool = False
    is_digits: bool = False


def numerals(text: str, unit_at: Callable[[int], object] = lambda _: None) -> Iterator[Numeral]:
    """`unit_at` tells where a term's or a rate's unit stands, to part 100万30年 in two."""
    place = 0
    while found := _grammar().start.search(text, place):
        parts = _parts(text, found.start())
        large = [n for n, part in enumerate(parts, 1) if part.is_scale and part.value >= 1000]
        if large and unit_at(parts[-1].end):
            parts = parts[: large[-1]]
        place = found.end()
        if parts:
            numeral = _numeral(text, parts)
            yield numeral
            place = numeral.end


def as_grouped(digits: str) -> Decimal | None:
    if found := GROUPED.fullmatch(digits):
        return Decimal(re.sub(r"\D", "", found["whole"]) + f".{found['fraction'] or ''}")
    return None


def as_plain(digits: str) -> Decimal | None:
    """With no mark but a decimal one."""
    return Decimal(digits.replace(",", ".")) if PLAIN.fullmatch(digits) else None


def last_place(number: Decimal) -> Decimal:
    return ONE.scaleb(int(number.as_tuple().exponent))


def _parts(text: str, start: int) -> list[Part]:
    parts: list[Part] = []
    part = _part(text, start)
    while part and len(parts) < MOST_PARTS:
        parts.append(part)
        part = _next_part(text, parts)
    while parts and not _can_end(text, parts):
        parts.pop()
    return parts


def _part(text: str, place: int) -> Part | None:
    if found := DIGITS.match(text, place):
        value = as_grouped(found[0]) or as_plain(found[0]) or Decimal(0)
        return Part(*found.span(), value, is_digits=True)
    grammar = _grammar()
    if found := grammar.word.match(text, place):
        return Part(*found.span(), grammar.values[found[0]], found[0] in grammar.scales)
    return None


def _next_part(text: str, parts: list[Part]) -> Part | None:
    """The part after these, if it carries on the same number."""
    last, in_digits = parts[-1], parts[0].is_digits
    joint = JOINT.match(text, last.end)
    part = (joint and _part(text, joint.end())) or _part(text, last.end)
    if not part:
        return None
    conjunction = text[last.end : part.start].strip(" -")
    if part.is_scale:
        # In French, "cent" is a hundred.
        is_coin = _word(text, part).startswith("cent") and (
            in_digits or _word(text, last) in number_words.ENGLISH
        )
        is_repeated = last.is_scale and part.value == last.value
        fits = not (conjunction or is_coin or is_repeated)
    elif part.is_digits or in_digits:
        fits = part.is_digits and last.is_scale and part.value < last.value and not conjunction
    else:
        fits = _word(text, part) not in ("a", "an") and _adds_to(last, conjunction, part.value)
    return part if fits else None


def _adds_to(last: Part, conjunction: str, value: Decimal) -> bool:
    if value % 1:
        return False
    if conjunction in ("und", "en") and last.value < 10:  # Fünfundzwanzig.
        return 20 <= value < 100
    if last.is_scale or last.value >= 100:
        return value < last.value
    if last.value in (60, 80):  # Soixante-quinze.
        return value < 20
    return last.value % 10 == 0 and value < 10


def _can_end(text: str, parts: list[Part]) -> bool:
    last = parts[-1]
    if not last.is_digits:
        return bool(IS_EDGE.match(text, last.end))
    if len(parts) == 1:
        return True
    # The 30 of "5 lakh 30" is another number, but the 2000 of 1万2000 or 1만 2000원 is not.
    follows_on = parts[-2].end == last.start or text.startswith("원", last.end)
    return follows_on and bool(EAST_ASIAN.match(text, parts[-2].start))


def _word(text: str, part: Part) -> str:
    return text[part.start : part.end]


def _numeral(text: str, parts: list[Part]) -> Numeral:
    first, last = parts[0], parts[-1]
    end, is_spelled = last.end, not first.is_digits
    if is_spelled or not all(part.is_scale for part in parts[1:]):
        digits, scale = f"{_total(text, parts):f}", ONE
    elif len(parts) == 1 and (short := _short_scale(text, end)):
        return Numeral(first.start, short.end, _word(text, first), Decimal(short.meaning))
    else:
        digits, scale = _word(text, first), prod((part.value for part in parts[1:]), start=ONE)
    if digits.isdecimal() and (not last.is_scale or last.value == 10):
        end, decimals = _fraction(text, end, is_spelled=is_spelled)
        if decimals:
            digits = f"{digits}.{decimals}"
            if (large := _part(text, end + text.startswith(" ", end))) and large.is_scale:
                end, scale = large.end, large.value
    return Numeral(first.start, end, digits, scale, is_spelled, first.is_scale and len(parts) == 1)


def _short_scale(text: str, place: int) -> Hit[int] | None:
    hit = SHORT_SCALES.after(text, place)
    if not hit or (hit.start > place and text[hit.start : hit.end] in ONLY_TOUCHING):
        return None
    runs_on = re.match(r"[\d²]|[-'&][a-z]", text[hit.end : hit.end + 2])  # As in 80 m² or 5 M&Ms.
    return None if runs_on else hit


def _fraction(text: str, place: int, *, is_spelled: bool) -> tuple[int, str]:
    """The decimals of "two and a half" or "six point five", and where they end."""
    if half := AND_A_HALF.after(text, place):
        return half.end, "5"
    decimals = ""
    joint = POINT.match(text, place) if is_spelled else None
    while joint and (part := _part(text, joint.end())) and not part.is_scale and part.value < 100:
        if part.is_digits or part.value % 1 or not IS_EDGE.match(text, part.end):
            break
        place, decimals = part.end, decimals + str(part.value)
        joint = JOINT.match(text, place)
    # In "point seventy five", the seventy is one digit.
    return place, re.sub(r"^([2-9])0(?=\d)", r"\1", decimals)


def _total(text: str, parts: list[Part]) -> Decimal:
    sums: list[Decimal] = []
    for part in parts:
        if not part.is_scale:
            sums.append(part.value)
            continue
        times = Decimal(0)
        while sums and sums[-1] < part.value:
            times += sums.pop()
        sums.append((times or 1) * part.value)
    # Chinese leaves the last scale unsaid: 两万五 is 25,000.
    if len(parts) > 1 and parts[-2].is_scale and CHINESE.match(text, parts[-2].start):
        is_one_digit = not parts[-1].is_scale and parts[-1].end - parts[-1].start == 1
        if is_one_digit and not text.startswith("円", parts[-1].end):
            sums[-1] *= parts[-2].value / 10
    total = sum(sums, Decimal(0))
    return Decimal(int(total)) if total == int(total) else total


class Grammar(NamedTuple):
    values: dict[str, Decimal]
    scales: set[str]
    word: re.Pattern[str]
    start: re.Pattern[str]


@cache
def _grammar() -> Grammar:
    named = dict(reversed(cldr.words("scales"))) | number_words.SCALES
    scales = {fold(word): Decimal(value) for word, value in named.items()}
    values = {fold(word): value for word, value in number_words.NUMBERS.items()} | scales
    word = any_of(values)
    # Korean numbers are also common syllables, so they count only at the start of a word.
    # The A of A$5 is no number.
    start = rf"{DIGITS.pattern}|{EDGE}(?<![가-힣])(?!a\$){word}"
    return Grammar(values, set(scales), re.compile(word), re.compile(start))
