"""Amounts, rates and terms as people write them. What could be read two ways is never guessed."""

from dataclasses import dataclass, replace
from decimal import Decimal
from enum import StrEnum

from conversations.finance.reading import figure_words as words
from conversations.finance.reading import lookalikes, separators
from conversations.finance.reading.figure_words import MONTHS_IN, Unit
from conversations.finance.reading.numerals import ONE, last_place
from conversations.finance.reading.phrases import Phrase, phrases
from conversations.finance.spelling import Text, Unclear

# In months. Anything longer is a calendar year, such as 2020年.
LONGEST_TERM = 1200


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
        lookalikes.without_dates,
        separators.with_groups_joined,
        lookalikes.without_names_and_times,
    ):
        running = replace(running, folded=step(running))
    found = lookalikes.figures_among(phrases(running), running)
    mark = separators.decimal_mark(found)
    figures = []
    for phrase in found:
        if phrase.unit or phrase.numeral.is_spelled:
            numbers = _as_small(phrase)
        else:
            numbers = separators.readings(phrase, running, mark)
        if numbers:
            figures.append(_figure(running, phrase, numbers))
    return [f for f in figures if f.kind != Kind.TERM or f.readings[0] <= LONGEST_TERM]


def read_figure(text: str, expected: Kind) -> Figure | None:
    """The one figure that a field holds, or None if it holds anything else.

    Where a term is expected, a bare number comes back as an amount: only the field knows its unit.
    """
    field = Text.field(text)
    field = replace(field, folded=separators.with_groups_joined(field))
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
    if numbers := separators.readings(phrase, field, "") if is_amount else _as_small(phrase):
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
        doubt = separators.question(phrase.numeral.digits)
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
