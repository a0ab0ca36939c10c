"""Amounts, rates and terms as people write them. What could be read two ways is never guessed."""

import re
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from enum import StrEnum
from itertools import pairwise

from conversations.finance import figure_words as words
from conversations.finance import separators
from conversations.finance.currencies import codes_for, sign_after, sign_before
from conversations.finance.dates import find_dates
from conversations.finance.numerals import AND_A_HALF, ONE, Numeral, last_place, numerals
from conversations.finance.spelling import Unclear, fold, languages_of, tidy

MONTHS_IN = {"year": 12, "month": 1}
LONGEST_TERM = 1200
# Only the places of dates matter here. In a leap year every date exists.
ANY_DAY = date(2028, 12, 31)
BLANK = "\0"


class Kind(StrEnum):
    AMOUNT = "amount"
    RATE = "rate"
    TERM = "term"


@dataclass(frozen=True)
class Figure:
    kind: Kind
    """A bare number is an amount with no signs."""
    text: str
    start: int
    end: int
    readings: tuple[Decimal, ...]
    """More than one if it is ambiguous. A rate is in percent, and a term in months."""
    doubt: str = ""
    signs: tuple[str, ...] = ()
    step: Decimal = ONE
    """What its last written digit is worth."""

    @property
    def value(self) -> Decimal:
        if self.doubt:
            raise Unclear(self.doubt)
        return self.readings[0]


def find_figures(text: str) -> list[Figure]:
    """The figures in running text, in order. Dates, times, ages and names hold none."""
    return _Reader(text).figures()


def read_figure(text: str, expected: Kind) -> Figure | None:
    """The one figure that a field holds, or None if it holds anything else."""
    source = tidy(text)
    figures = _Reader(source, expected).figures()
    if len(figures) != 1:
        return None
    rest = fold(f"{source[: figures[0].start]} {source[figures[0].end :]}")
    return figures[0] if words.FILLER.fullmatch(rest) else None


def could_be_a_fraction(rate: Decimal) -> bool:
    """Without a percent sign, 0.065 may well stand for 6.5%."""
    return 0 < rate * 100 < words.HIGHEST_BARE_RATE


@dataclass
class _Draft:
    """A numeral with what stands around it."""

    numeral: Numeral
    start: int
    end: int
    unit: str = ""
    """year, month, percent, or rate if it is named as one without a percent sign."""
    signs: tuple[str, ...] = ()
    is_negative: bool = False
    extra: Decimal = Decimal(0)
    """A smaller part said after it: the cents of an amount, or the months of a term."""


class _Reader:
    def __init__(self, source: str, expected: Kind | None = None) -> None:
        self.source, self.expected, self.alone = source, expected, expected is not None
        self.text = fold(source)
        self.languages = languages_of(self.text)
        if not self.alone:
            for found in reversed(find_dates(source, ANY_DAY)):
                self._blank(found.start, found.end)
        self.text = separators.join_groups(source, self.text, self.languages, alone=self.alone)
        if not self.alone:
            self.text = words.NO_FIGURE.sub(lambda found: BLANK * len(found[0]), self.text)

    def _blank(self, start: int, end: int) -> None:
        self.text = self.text[:start] + BLANK * (end - start) + self.text[end:]

    def figures(self) -> list[Figure]:
        drafts: list[_Draft] = []
        for numeral in numerals(self.text, lambda place: words.units().after(self.text, place)):
            taken = drafts[-1].end if drafts else 0
            if numeral.start < taken or (drafts and self._absorbs(drafts[-1], numeral)):
                continue
            if draft := self._draft(numeral, taken):
                drafts.append(draft)
        for low, high in pairwise(drafts):
            self._share_range(low, high)
        drafts = [draft for draft in drafts if self._is_figure(draft)]
        mark = separators.decimal_mark(
            draft.numeral.digits for draft in drafts if not draft.numeral.is_spelled
        )
        return [figure for draft in drafts if (figure := self._figure(draft, mark))]

    def _draft(self, numeral: Numeral, taken: int) -> _Draft | None:
        draft = _Draft(numeral, numeral.start, numeral.end)
        self._take_leading(draft, taken)
        if draft.signs or not self._take_unit(draft):
            self._take_trailing(draft)
        if not (draft.signs or draft.unit):
            self._take_implied_unit(draft)
        touches = re.search(
            r"[a-z_^]$|[a-z]-$", self.text[max(draft.start - 2, taken) : draft.start]
        )
        if touches and not (draft.unit or draft.signs):
            return None
        return draft if words.TOUCHING.match(self.text, draft.end) else None

    def _take_leading(self, draft: _Draft, taken: int) -> None:
        """Up to two signs, and a minus on either side of them."""
        text = self.text
        for _ in range(3):
            place = draft.start - (self.alone and text.endswith("- ", 0, draft.start))
            if place > taken and text[place - 1] == "-" and not draft.is_negative:
                is_dash = place - 1 == taken > 0 or text[max(place - 2, 0) : place - 1].isalnum()
                if self.alone or not is_dash:
                    draft.start, draft.is_negative = place - 1, True
            sign = sign_before(self.source, text, draft.start, alone=self.alone)
            if not sign or sign.start < taken or len(draft.signs) == 2:
                return
            signs = (self.source[sign.start : sign.end].upper(), *draft.signs)
            if draft.signs and not (self.alone or codes_for(signs)):
                return
            draft.start, draft.signs = sign.start, signs

    def _take_trailing(self, draft: _Draft) -> None:
        text = self.text
        if dash := words.NO_CENTS.match(text, draft.end):
            draft.end = dash.end()
        if (draft.numeral.scale > 1 and (joint := words.AFTER_SCALE.match(text, draft.end))) and (
            sign_after(self.source, text, joint.end(), alone=self.alone)
        ):
            draft.end = joint.end()
        if not draft.signs and (coin := words.COINS.after(text, draft.end)):
            draft.numeral = replace(draft.numeral, scale=ONE / coin.meaning)
            draft.end = coin.end
        for _ in range(2):
            if not (sign := sign_after(self.source, text, draft.end, alone=self.alone)):
                return
            signs = (*draft.signs, self.source[sign.start : sign.end].upper())
            # In "2 $50 tickets" and "$5 EUR 6", the sign is the next number's.
            gap = " ?" if draft.signs else ""
            leads_on = re.match(rf"\.?{gap}\d", text[sign.end : sign.end + 3])
            is_next = (
                leads_on and sign.start > draft.end and sign_before(self.source, text, sign.end)
            )
            if not self.alone and (is_next or (draft.signs and not codes_for(signs))):
                return
            draft.end, draft.signs = sign.end, signs

    def _take_unit(self, draft: _Draft) -> bool:
        hit = words.units().after(self.text, draft.end + self.text.startswith("-", draft.end))
        if not hit or draft.numeral.scale > 1:
            return False
        # Spanish "y" and the French "an" after "par" are no units when they stand apart.
        is_apart = hit.start > draft.end or draft.numeral.is_spelled
        if (is_apart and not self.alone and self.text[hit.start : hit.end] in words.ORDINARY) and (
            ("fr" not in self.languages and draft.numeral.digits != "1") or hit.end - hit.start == 1
        ):
            return False
        draft.end, draft.unit = hit.end, hit.meaning
        if draft.unit in MONTHS_IN and (half := AND_A_HALF.after(self.text, draft.end)):
            draft.end, draft.extra = half.end, Decimal(MONTHS_IN[draft.unit]) / 2
        return True

    def _take_implied_unit(self, draft: _Draft) -> None:
        text, numeral = self.text, draft.numeral
        size = separators.rough(numeral)
        if lead := words.PERCENT_BEFORE.before(text, draft.start):
            draft.start, draft.unit = lead.start, "percent"
        elif draft.start and text[draft.start - 1] == "%" and self.alone:
            draft.start, draft.unit = draft.start - 1, "percent"
        elif text[numeral.start : numeral.end].removeprefix(numeral.digits).strip() == "m":
            if self._means_months(draft):
                draft.numeral, draft.unit = replace(numeral, scale=ONE), "month"
        elif self.expected == Kind.RATE:
            draft.unit = "rate"
        elif self.alone or numeral.is_spelled or numeral.scale != 1:
            return
        elif (name := words.RATE_AFTER.after(text, draft.end)) and size <= 400:
            draft.end, draft.unit = name.end, "rate"
        elif (size <= words.HIGHEST_BARE_RATE and not words.PER.match(text, draft.end)) and (
            words.RATE_BEFORE.search(text, max(draft.start - 24, 0), draft.start)
        ):
            draft.unit = "rate"

    def _means_months(self, draft: _Draft) -> bool:
        """Whether 18m is a term rather than millions."""
        if self.alone:
            return self.expected == Kind.TERM
        digits = draft.numeral.digits
        if not digits.isdecimal() or self.source[draft.end - 1] == "M":
            return False
        is_led = words.TERM_BEFORE.before(self.text, draft.start)
        return int(digits) % 6 == 0 or (int(digits) >= 3 and bool(is_led))

    def _absorbs(self, draft: _Draft, numeral: Numeral) -> bool:
        """Adds the smaller part of "5 years 6 months", "5 dollars and 20 cents" or 128块5."""
        text, size = self.text, separators.rough(numeral)
        if (
            not words.AND.fullmatch(text, draft.end, numeral.start)
            or not numeral.digits.isdecimal()
        ):
            return False
        unit, coin = words.units().after(text, numeral.end), words.COINS.after(text, numeral.end)
        if draft.unit == "year" and not draft.extra:
            if unit and unit.meaning == "month" and size < 12:
                draft.end, draft.extra = unit.end, size
            elif numeral.scale == 10**6 and int(numeral.digits) < 12 and text[draft.end - 1] == "y":
                draft.end, draft.extra = numeral.end, Decimal(numeral.digits)
            return bool(draft.extra)
        if not draft.signs or draft.end == draft.numeral.end or unit or size >= 100:
            return False
        if coin:
            draft.end, draft.extra = coin.end, draft.extra + size / coin.meaning
            return True
        is_last = not text[
            numeral.end : numeral.end + 1
        ].isalnum() or words.SAID_AFTER_CHANGE.match(text, numeral.end)
        if numeral.start == draft.end and is_last:
            places = 2 if draft.extra else len(numeral.digits)
            draft.end, draft.extra = numeral.end, draft.extra + size.scaleb(-places)
            return True
        return False

    def _share_range(self, low: _Draft, high: _Draft) -> None:
        """The ends of 5-7% and $300-400k share what is written once."""
        joint = self.text[low.end : high.start]
        is_range = words.RANGE.fullmatch(joint) or (
            words.AND.fullmatch(joint) and words.BETWEEN.before(self.text, low.start)
        )
        first, second = (separators.rough(replace(d.numeral, scale=ONE)) for d in (low, high))
        if (
            not is_range
            or low.unit
            or first >= second
            or low.numeral.is_spelled != high.numeral.is_spelled
        ):
            return
        if high.unit:
            low.unit = "" if low.signs or low.numeral.scale != 1 else high.unit
            return
        if low.numeral.scale == 1 and second <= first * 10:
            low.numeral = replace(low.numeral, scale=high.numeral.scale)
        low.signs, high.signs = low.signs or high.signs, high.signs or low.signs

    def _is_figure(self, draft: _Draft) -> bool:
        text, numeral = self.text, draft.numeral
        said = text[numeral.start : numeral.end]
        if self.alone:
            return said not in ("a", "an") or draft.end > numeral.end
        is_age = words.AGE_BEFORE.before(text, draft.start) and 15 < separators.rough(numeral) < 100
        if (not draft.signs and draft.unit in ("", "year", "month")) and (
            is_age or words.AGE_AFTER.after(text, draft.end)
        ):
            return False
        if not numeral.is_spelled:
            return True
        if (said in words.IDIOMS and not draft.signs) or text[
            draft.start : draft.end
        ] in words.IDIOMS:
            return False
        if said in words.ARTICLES and not draft.signs:
            is_led = words.TERM_BEFORE_ARTICLE.before(text, draft.start)
            return draft.unit in MONTHS_IN and bool(draft.extra or is_led)
        if "가" <= said[0] <= "힣" and separators.rough(numeral) < 10:
            return draft.unit in MONTHS_IN
        if draft.unit or draft.end > numeral.end:
            return True
        return separators.rough(numeral) >= 100 and not numeral.is_lone_scale

    def _figure(self, draft: _Draft, mark: str) -> Figure | None:
        numeral, text = draft.numeral, self.source[draft.start : draft.end]
        kind = Kind.TERM if draft.unit in MONTHS_IN else Kind.RATE if draft.unit else Kind.AMOUNT
        if draft.unit or numeral.is_spelled or self.expected == Kind.TERM:
            numbers = separators.small_readings(numeral.digits)
        else:
            leads = draft.start < numeral.start and self.text[numeral.start - 1] != " "
            codes = codes_for(draft.signs)
            numbers = separators.readings(numeral, codes, mark, leads=leads, alone=self.alone)
        if not numbers:
            if self.alone:
                raise Unclear(f"The separators in {text} are unclear. Write it like 1,234.50.")
            return None
        scale = numeral.scale * MONTHS_IN.get(draft.unit, 1)
        readings = [_trimmed(number * scale) + draft.extra for number in numbers]
        step = last_place(draft.extra) if draft.extra else min(map(last_place, numbers)) * scale
        doubt = separators.doubt(numeral.digits) if len(numbers) > 1 else ""
        if draft.unit == "rate" and could_be_a_fraction(rate := readings[0]):
            readings.append(percent := _trimmed(rate * 100))
            doubt = f"Does {rate:f} mean {percent:f}%? Write {percent:f}% or {rate:f}%."
        elif "en" in self.languages and self.text.endswith("mil", 0, numeral.end) and not doubt:
            readings.append(readings[0] * 1000)
            doubt = f"Is {text} in thousands or in millions? Write it in digits."
        if kind == Kind.TERM and readings[0] > LONGEST_TERM and not self.alone:
            return None
        signed = tuple(-reading if draft.is_negative else reading for reading in readings)
        return Figure(
            kind,
            text,
            draft.start,
            draft.end,
            signed,
            doubt,
            draft.signs,
            _trimmed(step) if step >= 1 else step,
        )


def _trimmed(number: Decimal) -> Decimal:
    """1500 rather than the 1500.0 that 1.5k works out to. Cents stay as written."""
    return Decimal(int(number)) if number == int(number) else number
