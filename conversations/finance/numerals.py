"""Numbers in folded text, in digits, in words or in both: 1,234.50, 5 lakh, 1万2000, 三十."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from conversations.finance import cldr, number_words
from conversations.finance.spelling import EDGE, IS_EDGE, Words, any_of, cues, fold

ONE = Decimal(1)
MOST_PARTS = 16
DIGITS = re.compile(r"(?:(?<![\w.,)%])[.](?=\d)|^,(?=\d)|(?<![\d]))\d+(?:[.,']\d+)*")
GROUPED = re.compile(
    r"(?P<whole>[1-9]\d{0,2}(?P<mark>[.,'])(?:\d{2,3}(?P=mark))*\d{3})"
    r"(?:(?!(?P=mark))[.,](?P<fraction>\d+))?"
)
PLAIN = re.compile(r"\d*[.,]?\d+")
JOINT = re.compile(rf" ?{any_of(number_words.AND)} ?|[ -]|")
POINT = re.compile(rf" ?{any_of(number_words.POINT)} ?")
COINS = re.compile("cent")  # Or the French for a hundred.
AND_A_HALF = cues(number_words.AND_A_HALF)
SHORT_SCALES = Words(number_words.SHORT_SCALES)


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


class Part(NamedTuple):
    start: int
    end: int
    value: Decimal
    is_scale: bool = False
    is_digits: bool = False


def numerals(
    text: str, is_unit: Callable[[int], object] = lambda place: False
) -> Iterator[Numeral]:
    """`is_unit` tells where a term's or a rate's unit stands, to part 100万30年 in two."""
    place = 0
    while found := _grammar().start.search(text, place):
        parts = _parts(text, found.start())
        large = [n for n, part in enumerate(parts, 1) if part.is_scale and part.value >= 1000]
        if large and is_unit(parts[-1].end):
            parts = parts[: large[-1]]
        if numeral := _numeral(text, parts) if parts else None:
            yield numeral
        place = numeral.end if numeral else found.end()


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
    last, in_digits = parts[-1], parts[0].is_digits
    joint = JOINT.match(text, last.end)
    assert joint, "It may be empty."
    conjunction = joint[0].strip(" -")
    if not (part := _part(text, joint.end()) or _part(text, last.end)):
        return None
    if part.is_scale:
        is_coin = COINS.match(text, part.start) and (in_digits or _is_english(text, last))
        is_again = last.is_scale and part.value == last.value
        return None if conjunction or is_coin or is_again else part
    if part.is_digits or in_digits:
        fits = part.is_digits and last.is_scale and part.value < last.value
        return part if fits and not conjunction else None
    if text[part.start : part.end] in ("a", "an") or part.value % 1:
        return None
    if conjunction in ("und", "en") and last.value < 10:  # Fünfundzwanzig.
        return part if 20 <= part.value < 100 else None
    if last.is_scale or last.value >= 100:
        return part if part.value < last.value else None
    room = {0: 10, 10: 10, 60: 20, 80: 20}.get(int(last.value), 10 * (last.value >= 20))
    return part if part.value < room else None


def _can_end(text: str, parts: list[Part]) -> bool:
    last = parts[-1]
    if last.is_digits:
        # The 30 of "5 lakh 30" is another number, but the 2000 of 1万2000 is not.
        return len(parts) == 1 or (_is_east_asian(text, parts[-2]) and _follows_on(text, parts))
    return bool(IS_EDGE.match(text, last.end))


def _follows_on(text: str, parts: list[Part]) -> bool:
    return parts[-2].end == parts[-1].start or text.startswith("원", parts[-1].end)


def _is_english(text: str, part: Part) -> bool:
    return text[part.start : part.end] in number_words.ENGLISH


def _is_east_asian(text: str, part: Part) -> bool:
    return text[part.start] >= "\u3000"


def _numeral(text: str, parts: list[Part]) -> Numeral:
    first, end = parts[0], parts[-1].end
    scale = ONE
    if first.is_digits and all(part.is_scale for part in parts[1:]):
        digits = text[first.start : first.end]
        for part in parts[1:]:
            scale *= part.value
    else:
        digits = f"{_total(text, parts):f}"
    if len(parts) == 1 and first.is_digits and (short := _short_scale(text, end)):
        return Numeral(first.start, short[0], digits, Decimal(short[1]))
    if not parts[-1].is_scale or parts[-1].value == 10:
        end, fraction = _fraction(text, end, is_spelled=not first.is_digits)
        if fraction and digits.isdecimal():
            digits = f"{digits}.{fraction}"
            if (large := _part(text, end + text.startswith(" ", end))) and large.is_scale:
                end, scale = large.end, large.value
    return Numeral(
        first.start, end, digits, scale, not first.is_digits, first.is_scale and len(parts) == 1
    )


def _short_scale(text: str, place: int) -> tuple[int, int] | None:
    hit = SHORT_SCALES.after(text, place)
    if not hit or (hit.start > place and text[hit.start : hit.end] in ("w", "l", "b", "к", "mm")):
        return None
    return None if re.match(r"[\d²]|[-'&][a-z]", text[hit.end : hit.end + 2]) else hit[1:]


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
    if len(parts) > 1 and parts[-2].is_scale and "\u3000" < text[parts[-2].start] < "\uac00":
        is_one_digit = not parts[-1].is_scale and parts[-1].end - parts[-1].start == 1
        if is_one_digit and not text.startswith("円", parts[-1].end):
            sums[-1] *= parts[-2].value / 10
    total = sum(sums, Decimal(0))
    return total.quantize(ONE) if total % 1 == 0 and total < 10**20 else total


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
    start = rf"{DIGITS.pattern}|{EDGE}(?<![가-힣]){word}"
    return Grammar(values, set(scales), re.compile(word), re.compile(start))
