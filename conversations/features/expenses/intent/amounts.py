"""Which of an expense's figures is what was paid."""

import re
from decimal import Decimal

from conversations.finance.figures import Figure, Kind
from conversations.intent.mentions import distance
from conversations.intent.words import Words

from .cues import CUES, says

CODE = re.compile(r"\b[A-Z]{2}$")  # Of an airline
MOST = 100
FEW = 10
TIMES = re.compile(r"[ -]*(?:[^\W\d]+ ?)??(?:\b(?:at|x|à|a)|[@×*]|^x)\s*", re.IGNORECASE)


def amounts_paid(words: Words) -> list[Figure]:
    """Those that may be what was paid: not counts, nor bare numbers beside a marked one."""
    text = words.message
    mentions = [each for each in words.all_mentions if each.role != "limit"]
    figures = [each.figure for each in mentions if each.figure.kind == Kind.AMOUNT]
    paid = [
        figure for figure in figures if not _is_count(text, figure) and not _is_label(text, figure)
    ]
    paid = paid or [figure for figure in figures if _may_be_a_fare(text, figure)]
    if any(figure.signs for figure in paid) and "added" not in CUES.names_in(text, "expense"):
        return [figure for figure in paid if figure.signs]
    if len(paid) > 1:  # The 3 of "dinner for 3, 96"
        added = [cue for cue in CUES.found_in(text, "expense") if cue.name == "added"]
        tips = [f for f in paid if any(distance(text, cue, f) == 0 for cue in added)]
        return [
            f for f in paid if f.signs or f.readings[0] >= FEW or f.step < 1 or f in tips
        ] or paid
    return paid


def total_of(amounts: list[Figure], words: Words) -> str:
    """Empty if the words do not say which of several amounts it is, or how they add up."""
    if not amounts:
        return ""
    text = words.message
    cues = CUES.found_in(text, "expense")

    def beside(name: str, figure: Figure) -> bool:
        near = [cue for cue in cues if cue.name == name and distance(text, cue, figure) <= 2]
        return any(figure == min(amounts, key=lambda f: distance(text, cue, f)) for cue in near)

    if totals := [figure for figure in amounts if beside("total", figure)]:
        return totals[-1].text
    first, signs = amounts[0], " ".join(next((f.signs for f in amounts if f.signs), ()))
    if len(amounts) == 1:
        count = _count_of(text, first, words, is_each=beside("each", first))
        count = count or (Decimal(2) if says(text, "both_ways") else None)
        if not count or first.doubt:
            return first.text
        return f"{first.value * count:f} {signs}".strip()
    names = {cue.name for cue in cues}
    if "included" in names:
        return max(amounts, key=lambda figure: figure.readings[0]).text
    in_one_currency = len({figure.signs for figure in amounts if figure.signs}) <= 1
    if "added" in names and in_one_currency and not any(figure.doubt for figure in amounts):
        return f"{sum(figure.value for figure in amounts):f} {signs}".strip()
    return ""


def _count_of(text: str, price: Figure, words: Words, *, is_each: bool) -> Decimal | None:
    """The 2 of "2 nights at 140" and of "140 a night, 2 nights"."""
    for count in (each.figure for each in words.all_mentions if each.figure != price):
        if _is_count(text, count):
            is_each = is_each or bool(TIMES.fullmatch(text[count.end : price.start]))
        if is_each and count.text.isdecimal() and count.value < MOST and not _is_label(text, count):
            return count.value
    return None


def _is_count(text: str, figure: Figure) -> bool:
    rest = text[figure.end : figure.end + 20].lstrip(" -")
    following = {cue.name for cue in CUES.found_in(rest, "several", "expense") if not cue.start}
    is_few = figure.text.isdecimal() and figure.value < FEW
    return not figure.signs and ("count" in following or (is_few and "several" in following))


def _is_label(text: str, figure: Figure) -> bool:
    return bool(_label_of(text, figure)) and not figure.signs and figure.text.isdecimal()


def _may_be_a_fare(text: str, figure: Figure) -> bool:
    return _label_of(text, figure) == "or_price" and not _is_count(text, figure)


def _label_of(text: str, figure: Figure) -> str:
    before = text[max(figure.start - 16, 0) : figure.start].rstrip(" .:")
    names = [cue.name for cue in CUES.found_in(before, "label") if cue.end == len(before)]
    return "label" if CODE.search(before) else next(iter(names), "")
