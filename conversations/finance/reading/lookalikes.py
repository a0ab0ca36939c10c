"""Numbers in running text that are no figures: dates, times, ages, years, names and idioms."""

from datetime import date
from itertools import pairwise

from conversations.finance.dates import find_dates
from conversations.finance.reading import figure_words as words
from conversations.finance.reading.figure_words import MONTHS_IN
from conversations.finance.reading.phrases import Phrase, is_range
from conversations.finance.spelling import Text

# Only the places of dates matter here. In a leap year every date exists.
ANY_DAY = date(2028, 12, 31)
BLANK = "\0"
ADULT_AGES = range(16, 100)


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
