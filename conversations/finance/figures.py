"""Amounts, rates and terms as people write them. What could be read two ways is never guessed."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from enum import StrEnum
from itertools import pairwise

from conversations.finance.currencies import DECIMAL_COMMA, DECIMALS, codes_for, sign_after
from conversations.finance.dates import find_dates
from conversations.finance.reading import figure_words as words
from conversations.finance.reading.figure_words import MONTHS_IN, Unit
from conversations.finance.reading.numerals import ONE, as_grouped, as_plain, last_place
from conversations.finance.reading.phrases import Phrase, is_range, phrases
from conversations.finance.spelling import Text, Unclear

# In months. Anything longer is a calendar year, such as 2020年.
LONGEST_TERM = 1200
# Only the places of dates matter here. In a leap year every date exists.
ANY_DAY = date(2028, 12, 31)
BLANK = "\0"
ADULT_AGES = range(16, 100)
SPACED = re.compile(r"(?<![\d.,'])[1-9]\d{0,2}(?:[ ，]\d{3}){1,4}(?!\d)(?P<cents>,\d\d(?!\d))?")
SPACING_LANGUAGES = {"fr", "ru"}


class Kind(StrEnum):
    AMOUNT = "amount"
    RATE = "rate"
    TERM = "term"


FILLERS = {
    Kind.AMOUNT: words.AROUND_AN_AMOUNT,
    Kind.RATE: words.AROUND_A_RATE,
    Kind.TERM: words.AROUND_A_TERM,
}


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
    running = Text.running(text)
    for step in (
        without_dates,
        with_groups_joined,
        without_names_and_times,
    ):
        running = replace(running, folded=step(running))
    found = figures_among(phrases(running), running)
    mark = decimal_mark(found)
    figures = []
    for phrase in found:
        if phrase.unit or phrase.numeral.is_spelled:
            numbers = _as_small(phrase)
        else:
            numbers = readings_of(phrase, running, mark)
        if numbers:
            figures.append(_figure(running, phrase, numbers))
    return [f for f in figures if f.kind != Kind.TERM or f.readings[0] <= LONGEST_TERM]


def read_figure(text: str, expected: Kind) -> Figure | None:
    """The one figure that a field holds, or None if it holds anything else.

    Where a term is expected, a bare number comes back as an amount: only the field knows its unit.
    """
    field = Text.field(text)
    field = replace(field, folded=with_groups_joined(field))
    found = phrases(field)
    # The "a" of "500 a month" is no second figure.
    found = [phrase for phrase in found if not _is_article(field, phrase)]
    if len(found) != 1:
        return None
    phrase = found[0]
    if expected == Kind.TERM and phrase.is_short_for_months(field):
        phrase.read_as_months()
    elif expected == Kind.RATE and phrase.is_bare:
        phrase.unit = Unit.BARE_RATE
    is_expected = phrase.is_bare or _kind(phrase) == expected
    if not is_expected or not FILLERS[expected].fullmatch(field.without(phrase.start, phrase.end)):
        return None
    is_amount = expected == Kind.AMOUNT and not phrase.numeral.is_spelled
    if numbers := readings_of(phrase, field, "") if is_amount else _as_small(phrase):
        return _figure(field, phrase, numbers)
    raise Unclear(f"The separators in {field.written} are unclear. Write it like 1,234.50.")


def _is_article(field: Text, phrase: Phrase) -> bool:
    is_whole = phrase.start == 0 and not phrase.is_bare
    return not is_whole and phrase.said(field).split()[0] in ("a", "an")


def _kind(phrase: Phrase) -> Kind:
    if phrase.unit in MONTHS_IN:
        return Kind.TERM
    return Kind.RATE if phrase.unit else Kind.AMOUNT


def _as_small(phrase: Phrase) -> list[Decimal]:
    number = phrase.numeral.small
    return [] if number is None else [number]


def _figure(text: Text, phrase: Phrase, numbers: list[Decimal]) -> Figure:
    """`numbers` are what the phrase's digits can mean."""
    written = text.written[phrase.start : phrase.end]
    scale = phrase.numeral.scale * MONTHS_IN.get(phrase.unit, 1)
    readings = [_trimmed(number * scale) + phrase.extra for number in numbers]
    first, doubt = readings[0], ""
    if len(readings) > 1:
        doubt = separator_question(phrase.numeral.digits)
    elif phrase.unit == Unit.BARE_RATE and 0 < first * 100 < words.HIGHEST_BARE_RATE:
        readings.append(percent := _trimmed((first * 100).normalize()))
        doubt = f"Does {first:f} mean {percent:f}%? Write {percent:f}% or {first:f}%."
    elif _could_be_millions(text, phrase):
        readings.append(first * 1000)
        doubt = f"Is {written} in thousands or in millions? Write it in digits."
    step = last_place(phrase.extra) if phrase.extra else min(map(last_place, numbers)) * scale
    signed = tuple(-reading if phrase.is_negative else reading for reading in readings)
    return Figure(
        _kind(phrase),
        written,
        phrase.start,
        phrase.end,
        signed,
        doubt,
        phrase.signs,
        _trimmed(step),
    )


def _could_be_millions(text: Text, phrase: Phrase) -> bool:
    """A "mil" is a thousand in Spanish and Portuguese, and a million in English."""
    if not text.folded.endswith("mil", 0, phrase.numeral.end):
        return False
    return "en" in text.languages or not ("es" in text.languages or phrase.numeral.is_spelled)


def _trimmed(number: Decimal) -> Decimal:
    """1500 rather than the 1500.0 that 1.5k works out to. Cents stay as written."""
    return Decimal(int(number)) if number == int(number) else number


def without_dates(text: Text) -> str:
    letters = list(text.folded)
    for found in find_dates(text.written, ANY_DAY):
        letters[found.start : found.end] = BLANK * len(found.text)
    return "".join(letters)


def without_names_and_times(text: Text) -> str:
    return words.NO_FIGURE.sub(lambda found: BLANK * len(found[0]), text.folded)


def figures_among(phrases: list[Phrase], text: Text) -> list[Phrase]:
    spans_of_years = {
        phrase.start
        for pair in pairwise(phrases)
        if all(_could_be_a_year(text, end) for end in pair) and is_range(text, *pair)
        for phrase in pair
    }
    return [p for p in phrases if p.start not in spans_of_years and _is_figure(text, p)]


def _is_figure(text: Text, phrase: Phrase) -> bool:
    if _is_age(text, phrase):
        return False
    if phrase.numeral.is_spelled:
        return _is_meant_as_a_number(text, phrase)
    is_label = phrase.is_bare and words.LABEL_BEFORE.before(text.folded, phrase.start)
    return not (is_label or _is_year(text, phrase))


def _is_age(text: Text, phrase: Phrase) -> bool:
    if not (phrase.is_bare or phrase.unit in MONTHS_IN):
        return False
    is_led = words.AGE_BEFORE.before(text.folded, phrase.start)
    is_followed = words.AGE_AFTER.after(text.folded, phrase.end)
    return bool(is_followed or (is_led and phrase.numeral.size in ADULT_AGES))


def _could_be_a_year(text: Text, phrase: Phrase) -> bool:
    is_per_period = words.PER_PERIOD.match(text.folded, phrase.end)
    return phrase.is_bare and bool(words.YEAR.fullmatch(phrase.said(text))) and not is_per_period


def _is_year(text: Text, phrase: Phrase) -> bool:
    return _could_be_a_year(text, phrase) and bool(
        words.YEAR_BEFORE.before(text.folded, phrase.start)
        or words.YEAR_AFTER.after(text.folded, phrase.end)
    )


def _is_meant_as_a_number(text: Text, phrase: Phrase) -> bool:
    """Number words have many other uses: "one day", "a month", "grand"."""
    numeral = phrase.numeral
    word = text.folded[numeral.start : numeral.end]
    if phrase.said(text) in words.IDIOMS or (word in words.IDIOMS and not phrase.signs):
        return False
    if word in words.ARTICLES and not phrase.signs:
        is_led = words.TERM_BEFORE_ARTICLE.before(text.folded, phrase.start)
        return phrase.unit in MONTHS_IN and bool(phrase.extra or is_led)
    if "가" <= word[0] <= "힣" and numeral.size < 10:  # Each is a common Korean syllable too.
        return phrase.unit in MONTHS_IN
    if phrase.unit or phrase.end > numeral.end:
        return True
    return numeral.size >= 100 and not numeral.is_lone_scale


def with_groups_joined(text: Text) -> str:
    """Writes 200 000 as 200'000, where the text shows that it is one number and not two."""

    def join(found: re.Match[str]) -> str:
        is_one_number = (
            text.alone
            or found["cents"]
            or re.search("[ ，]0", found[0])
            or re.search("[\u00a0\u2009\u202f]", text.written[found.start() : found.end()])
            or sign_after(text, found.end())
            or text.languages & SPACING_LANGUAGES
        )
        return re.sub("[ ，]", "'", found[0]) if is_one_number else found[0]

    return SPACED.sub(join, text.folded)


def decimal_mark(phrases: Iterable[Phrase]) -> str:
    """The mark that the numbers of a text show to be its decimal one, if they agree."""
    written = (phrase.numeral.digits for phrase in phrases if not phrase.numeral.is_spelled)
    marks = {found[1] for digits in written if (found := re.search(r"([.,])\d\d?$", digits))}
    return marks.pop() if len(marks) == 1 else ""


def readings_of(amount: Phrase, text: Text, mark: str) -> list[Decimal]:
    """What its digits can mean, given the text's decimal `mark`."""
    digits = amount.numeral.digits
    if re.fullmatch(r"\d{4,},\d{3}", digits):  # Too long for a group, and too fine for cents.
        return []
    grouped, plain = as_grouped(digits), as_plain(digits)
    if grouped is None or plain is None:
        return [number for number in (grouped, plain) if number is not None]
    if _is_grouped(amount, text) or (mark and mark not in digits):
        return [grouped]
    # People mix the marks, so "1.234 € at 3.5%" stays open. Only millions take three decimals.
    return [plain] if mark and amount.numeral.scale >= 10**6 else [grouped, plain]


def separator_question(digits: str) -> str:
    name = "comma" if "," in digits else "point"
    return (
        f"{digits} can be read two ways. Write {re.sub('[.,]', '', digits)} if the {name} "
        f"separates thousands, or {digits}0 if it is a decimal {name}."
    )


def _is_grouped(amount: Phrase, text: Text) -> bool:
    """Whether one mark before three digits can only part thousands."""
    digits, scale, codes = amount.numeral.digits, amount.numeral.scale, codes_for(amount.signs)
    places = {DECIMALS[code] for code in codes}
    takes_comma = bool(codes) and DECIMAL_COMMA.issuperset(codes)
    is_round = digits.endswith("00")
    if 3 in places:
        return False
    if scale >= 10**6:
        return "," in digits and is_round and not takes_comma
    if "," in digits:
        is_english_style = amount.start < amount.numeral.start and " " not in amount.said(text)
        return is_round or is_english_style or not takes_comma or places == {0}
    if scale > 1:
        return False
    if takes_comma or places == {0}:
        return places == {0} or digits.endswith("0")
    return digits.endswith("000") if codes else is_round and not text.alone
