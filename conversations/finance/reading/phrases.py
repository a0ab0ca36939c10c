"""A numeral with the words that belong to it: its currency, its unit, its cents."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import pairwise

from conversations.finance.currencies import codes_for, sign_after, sign_before
from conversations.finance.reading import figure_words as words
from conversations.finance.reading.figure_words import MONTHS_IN, Unit
from conversations.finance.reading.numerals import AND_A_HALF, ONE, Numeral, numerals
from conversations.finance.spelling import Text

MOST_SIGNS = 2  # As in $5 AUD.


@dataclass
class Phrase:
    numeral: Numeral
    start: int
    end: int
    unit: Unit | None = None
    signs: tuple[str, ...] = ()
    is_negative: bool = False
    extra: Decimal = Decimal(0)
    """A smaller part said after it: the cents of an amount, or the months of a term."""

    @property
    def is_bare(self) -> bool:
        return not (self.unit or self.signs)

    def said(self, text: Text) -> str:
        return text.folded[self.start : self.end]

    def is_short_for_months(self, text: Text) -> bool:
        """Whether it is written like 18m, which could as well be millions."""
        return self.is_bare and bool(re.fullmatch(r"\d+ ?m", self.said(text)))

    def read_as_months(self) -> None:
        self.numeral, self.unit = replace(self.numeral, scale=ONE), Unit.MONTH


def phrases(text: Text) -> list[Phrase]:
    found: list[Phrase] = []
    for numeral in numerals(text.folded, lambda place: words.units().after(text.folded, place)):
        taken = found[-1].end if found else 0
        if numeral.start < taken or (found and _take_smaller_part(text, found[-1], numeral)):
            continue
        phrase = _phrase(text, numeral, taken)
        if not _is_inside_a_word(text, phrase, taken):
            found.append(phrase)
    for low, high in pairwise(found):
        if is_range(text, low, high):
            _share(low, high)
    return found


def is_range(text: Text, low: Phrase, high: Phrase) -> bool:
    folded = text.folded
    is_joined = words.RANGE.fullmatch(folded, low.end, high.start) or (
        words.AND.fullmatch(folded, low.end, high.start) and words.BETWEEN.before(folded, low.start)
    )
    if not is_joined or low.numeral.is_spelled != high.numeral.is_spelled:
        return False
    if high.unit:
        return (low.numeral.small or 0) < (high.numeral.small or 0)
    return low.numeral.size / low.numeral.scale < high.numeral.size / high.numeral.scale


def _phrase(text: Text, numeral: Numeral, taken: int) -> Phrase:
    """The text before `taken` belongs to the phrase before."""
    phrase = Phrase(numeral, numeral.start, numeral.end)
    _take_leading_signs(text, phrase, taken)
    if not phrase.signs:
        _take_unit(text, phrase)
    if not phrase.unit:
        _take_ending(text, phrase)
        _take_trailing_signs(text, phrase)
    if phrase.is_bare:
        _infer_unit(text, phrase)
    return phrase


def _take_leading_signs(text: Text, phrase: Phrase, taken: int) -> None:
    _take_minus(text, phrase, taken)
    while len(phrase.signs) < MOST_SIGNS and (sign := sign_before(text, phrase.start)):
        signs = (text.written[sign.start : sign.end].upper(), *phrase.signs)
        if sign.start < taken or not (text.alone or codes_for(signs)):
            return
        phrase.start, phrase.signs = sign.start, signs
        _take_minus(text, phrase, taken)


def _take_minus(text: Text, phrase: Phrase, taken: int) -> None:
    place = phrase.start - 1 - (text.alone and text.folded.endswith("- ", 0, phrase.start))
    if phrase.is_negative or place < taken or text.folded[place] != "-":
        return
    is_dash = place > 0 and (place == taken or text.folded[place - 1].isalnum())
    if text.alone or not is_dash:
        phrase.start, phrase.is_negative = place, True


def _take_unit(text: Text, phrase: Phrase) -> None:
    folded = text.folded
    unit = words.units().after(folded, phrase.end + folded.startswith("-", phrase.end))
    if not unit or phrase.numeral.scale > 1:
        return
    is_apart = not text.alone and unit.start > phrase.end
    # "Y" is also the Spanish for "and", and "an" an English article.
    word, is_french = folded[unit.start : unit.end], "fr" in text.languages
    if is_apart and (word == "y" or (word == "an" and not is_french)):
        return
    phrase.end, phrase.unit = unit.end, unit.meaning
    if phrase.unit in MONTHS_IN and (half := AND_A_HALF.after(folded, phrase.end)):
        phrase.end, phrase.extra = half.end, Decimal(MONTHS_IN[phrase.unit]) / 2


def _take_ending(text: Text, phrase: Phrase) -> None:
    """The dash of "12,-", the "de" of "2 millions de francs", or the coin of "50 cents"."""
    folded = text.folded
    if dash := words.NO_CENTS.match(folded, phrase.end):
        phrase.end = dash.end()
    elif phrase.numeral.scale > 1:
        joint = words.AFTER_SCALE.match(folded, phrase.end)
        if joint and sign_after(text, joint.end()):
            phrase.end = joint.end()
    elif not phrase.signs and (coin := words.COINS.after(folded, phrase.end)):
        phrase.numeral, phrase.end = replace(phrase.numeral, scale=ONE / coin.meaning), coin.end


def _take_trailing_signs(text: Text, phrase: Phrase) -> None:
    while len(phrase.signs) < MOST_SIGNS and (sign := sign_after(text, phrase.end)):
        signs = (*phrase.signs, text.written[sign.start : sign.end].upper())
        # In "2 $50 tickets" and "$5 USD 6", the sign is the next number's.
        digit = r"\.? ?\d" if phrase.signs else r"\.?\d"
        leads_on = sign.start > phrase.end and re.match(digit, text.folded[sign.end : sign.end + 3])
        if not text.alone and ((leads_on and sign_before(text, sign.end)) or not codes_for(signs)):
            return
        phrase.end, phrase.signs = sign.end, signs


def _infer_unit(text: Text, phrase: Phrase) -> None:
    folded, numeral = text.folded, phrase.numeral
    percent_before = words.PERCENT_BEFORE_IN_A_FIELD if text.alone else words.PERCENT_BEFORE
    if lead := percent_before.before(folded, phrase.start):
        phrase.start, phrase.unit = lead.start, Unit.PERCENT
    elif text.alone or numeral.is_spelled:
        return
    elif phrase.is_short_for_months(text):
        is_led = words.TERM_BEFORE.before(folded, phrase.start) and int(numeral.digits) % 6 == 0
        if is_led or words.TERM_AFTER.after(folded, phrase.end):
            phrase.read_as_months()
    elif (name := words.RATE_AFTER.after(folded, phrase.end)) and numeral.scale == 1:
        if (numeral.small or 0) <= words.HIGHEST_NAMED_RATE:
            phrase.end, phrase.unit = name.end, Unit.BARE_RATE
    elif _follows_the_name_of_a_rate(folded, phrase):
        phrase.unit = Unit.BARE_RATE


def _follows_the_name_of_a_rate(text: str, phrase: Phrase) -> bool:
    """As in "a rate of 6", but not "a rate of 40 an hour" or the German "Rate 1.200"."""
    digits, number = phrase.numeral.digits, phrase.numeral.small
    if number is None or number * phrase.numeral.scale > words.HIGHEST_BARE_RATE:
        return False
    if re.search(r"^[1-9].*[.,]\d00$", digits) or words.PER_PERIOD.match(text, phrase.end):
        return False
    return bool(words.RATE_BEFORE.search(text, max(phrase.start - 24, 0), phrase.start))


def _is_inside_a_word(text: Text, phrase: Phrase, taken: int) -> bool:
    """Such as A4, COVID-19 or 10km."""
    before = text.folded[max(phrase.start - 2, taken) : phrase.start]
    if phrase.is_bare and re.search(r"(?:[a-z_^]|[a-z]-)$", before):
        return True
    return not words.TOUCHING.match(text.folded, phrase.end)


def _take_smaller_part(text: Text, phrase: Phrase, part: Numeral) -> bool:
    """The end of "5 years 6 months", "5 dollars and 20 cents" or 128块5."""
    folded = text.folded
    if phrase.is_bare or not words.AND.fullmatch(folded, phrase.end, part.start):
        return False
    if not part.digits.isdecimal() or part.size >= 100:
        return False
    unit, coin = words.units().after(folded, part.end), words.COINS.after(folded, part.end)
    is_change = phrase.signs and phrase.end > phrase.numeral.end and not unit
    follows_on = part.start == phrase.end or (text.alone and len(part.digits) == 2)
    if phrase.unit == Unit.YEAR and unit and unit.meaning == Unit.MONTH and part.size < 12:
        end, size = unit.end, part.size
    elif is_change and coin:
        end, size = coin.end, part.size / coin.meaning
    elif is_change and follows_on and words.AFTER_CHANGE.match(folded, part.end):
        end, size = part.end, part.size.scaleb(-2 if phrase.extra else -len(part.digits))
    else:
        return False
    phrase.end, phrase.extra = end, phrase.extra + size
    return True


def _share(low: Phrase, high: Phrase) -> None:
    """The ends of 5-7% and $300-400k share what is written once."""
    if low.unit or high.unit:
        if low.is_bare and low.numeral.scale == 1:
            low.unit = high.unit
        return
    if low.numeral.scale == 1 and high.numeral.size <= low.numeral.size * high.numeral.scale * 10:
        low.numeral = replace(low.numeral, scale=high.numeral.scale)
    low.signs, high.signs = low.signs or high.signs, high.signs or low.signs
