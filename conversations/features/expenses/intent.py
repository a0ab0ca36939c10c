"""An expense, as the fields of a claim, from the way that somebody tells of it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal

from conversations.finance.currencies import codes_for, find_currencies
from conversations.finance.dates import FoundDate, find_dates, parse_date
from conversations.finance.figures import Figure, Kind, find_figures
from conversations.finance.spelling import Unclear
from conversations.intent.cues import COMMON, Cue, Cues, count_words
from conversations.intent.mentions import distance
from conversations.intent.words import Words
from conversations.memory.reading.words import is_small_talk
from conversations.text import one_line

CUES = Cues(__package__)
CODE = re.compile(r"\b[A-Z]{2}$")  # Of an airline
MOST = 100
TIMES = re.compile(r"\s*(at|@|x|×|\*|à|a)\s*", re.IGNORECASE)
PURPOSE_LENGTH = 120
FIGURES = {"amount", "currency", "date"}
LOOSE_ENDS = " ,.;:!?-–—()，。、：！？"


def amounts_paid(words: Words) -> list[Figure]:
    """Those that may be what was paid: not counts, nor bare numbers beside a marked one."""
    text = words.message
    mentions = [each for each in words.all_mentions if each.role != "limit"]
    figures = [each.figure for each in mentions if each.figure.kind == Kind.AMOUNT]
    paid = [
        figure for figure in figures if not _is_count(text, figure) and not _is_label(text, figure)
    ]
    if any(figure.signs for figure in paid) and "added" not in CUES.names_in(text, "expense"):
        return [figure for figure in paid if figure.signs]
    if len(paid) > 1:  # The 3 of "dinner for 3, 96"
        return [f for f in paid if f.signs or f.readings[0] >= 10 or f.step < 1] or paid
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
            cues = CUES.found_in(text, "expense")
            unit = next(cue for cue in cues if cue.name == "count" and cue.start >= count.end)
            is_each = is_each or bool(TIMES.fullmatch(text[unit.end : price.start]))
        if is_each and count.text.isdecimal() and count.value < MOST and not _is_label(text, count):
            return count.value
    return None


def _is_count(text: str, figure: Figure) -> bool:
    rest = text[figure.end : figure.end + 20].lstrip(" -")
    first = CUES.found_in(rest, "expense")[:1]
    return not figure.signs and bool(first) and (first[0].name, first[0].start) == ("count", 0)


def _is_label(text: str, figure: Figure) -> bool:
    before = text[max(figure.start - 16, 0) : figure.start].rstrip(" .:")
    follows_one = any(cue.end == len(before) for cue in CUES.found_in(before, "label"))
    follows_one = follows_one or bool(CODE.search(before))
    return follows_one and not figure.signs and figure.text.isdecimal()


@dataclass
class Expense:
    fields: dict[str, str] = field(default_factory=dict)
    """As a user would type them into the card."""
    question: str = ""
    is_another: bool = False
    """It is not the expense of the open draft."""


def asks_after_claims(words: Words) -> bool:
    cues = CUES.names_in(words.message, "expense")
    is_asking = "question" in words.tone or words.is_terse
    return is_asking and "status" in cues and not ("rules" in cues and "own" not in words.tone)


def kind_of_claim(words: Words) -> str:
    return _category(words.message)


def expense_in(words: Words, draft: dict[str, str] | None = None) -> Expense | None:
    """`draft` is the fields of the open one."""
    text, tone = words.message, words.tone
    amounts = amounts_paid(words)
    days = [day for day in find_dates(text, words.today) if not _is_withdrawn(text, day.start)]
    category = _category(text) or _category(CUES.respelled(text, "category"))
    fields = {
        "category": category,
        "amount": total_of(amounts, words),
        "currency": _currency(text, [*amounts, *days]),
        "date": days[-1 if "change" in tone else 0].text if days else "",
    }
    if not _tells_of_one(words, fields, has_amounts=bool(amounts), has_draft=draft is not None):
        return None
    if draft is None or _describes(fields, words, draft):
        fields["purpose"] = _purpose(text, [*amounts, *days])
    known = {name: fields.get(name) or value for name, value in (draft or fields).items()}
    if known["amount"] and known.get("purpose") and not known["category"]:
        nearest = words.nearest(known["purpose"], CUES.table("purchases"))
        fields["category"] = nearest if nearest and nearest != "unknown" else ""

    expense = Expense({name: value for name, value in fields.items() if value})
    if amounts and not fields["amount"]:
        listed = " or ".join(figure.text for figure in amounts[:4])
        expense.question = f"A claim has one amount. Is this one for {listed}?"
    if "change" not in tone and draft and draft["amount"] and amounts and category:
        expense.is_another = draft["category"] not in ("", category) or "also" in tone
    # "Submit it" names no field, and is still better answered by the draft than by a model.
    is_about_it = draft and "claim" in CUES.names_in(text, "expense") and words.is_terse
    return expense if expense.fields or expense.question or is_about_it else None


def corrects(words: Words, filed: dict[str, str]) -> bool:
    """Whether it changes the claim with these fields, rather than tell of another expense."""
    expense = expense_in(words, draft=dict.fromkeys(filed, ""))
    if not expense or not (expense.question or expense.fields.keys() & FIGURES):
        return False
    if words.tone & {"also", "change"} == {"change"}:
        category = _category(words.message)
        return not category or (category == filed["category"] and "date" not in expense.fields)
    is_bare = expense.fields.keys() <= FIGURES and "also" not in words.tone
    return is_bare and "claim" not in CUES.names_in(words.message, "expense")


def _tells_of_one(
    words: Words, fields: dict[str, str], *, has_amounts: bool, has_draft: bool
) -> bool:
    """Rather than ask for a rule, as "Can I claim parking?" does, or chat."""
    cues = {cue.name for cue in CUES.found_in(words.message, "expense")}
    is_question = "question" in words.tone
    if "none" in cues or (is_question and "rules" in cues):
        return False
    if has_amounts or "claim" in cues or (fields["category"] and fields["date"]):
        return True
    if "may" in cues or (is_question and "change" not in words.tone):
        return False
    return has_draft or bool(fields["category"] and words.is_terse)


def _describes(fields: dict[str, str], words: Words, draft: dict[str, str]) -> bool:
    """Whether a later message says what the expense was, and not only "yes" or "in euros"."""
    if fields["category"]:
        return not draft["purpose"] or not draft["category"] or "change" in words.tone
    is_statement = "question" not in words.tone and not is_small_talk(words.message)
    return not draft["purpose"] and is_statement and not fields["currency"]


def _is_withdrawn(text: str, start: int) -> bool:
    before = text[max(start - 24, 0) : start]
    links = [cue for cue in COMMON.found_in(before, "link") if cue.name == "withdrawn"]
    return bool(links) and before[links[-1].end :].strip() in ("", "a", "an", "the", "in", "on")


def _category(text: str) -> str:
    """The first that is named, since a "taxi to the hotel" is transport."""
    named = [cue for cue in CUES.found_in(text, "category") if not _is_withdrawn(text, cue.start)]
    places = CUES.found_in(text, "place")
    what = [cue for cue in named if not any(_governs(text, place, cue) for place in places)]
    return (what or named[::-1])[0].name if named else ""


def _governs(text: str, place: Cue, cue: Cue) -> bool:
    return place.end <= cue.start and count_words(text[place.end : cue.start]) <= 1


def _currency(text: str, found: list[Figure | FoundDate]) -> str:
    """One that is named apart from the amount, as in "it was in euros"."""
    taken = [range(each.start, each.end) for each in found]
    named = [
        hit
        for hit in find_currencies(text)
        if not any(hit.start in span for span in taken) and not _is_withdrawn(text, hit.start)
    ]
    return text[named[-1].start : named[-1].end] if named else ""


def _purpose(text: str, found: list[Figure | FoundDate]) -> str:
    """The user's own words, without the amount, the date and the asking."""
    edges = sorted((each.start, each.end) for each in found)
    starts, ends = [0, *(end for _, end in edges)], [*(start for start, _ in edges), len(text)]
    pieces = [_trimmed(text[start:end]) for start, end in zip(starts, ends, strict=True)]
    purpose = one_line(", ".join(filter(None, pieces)), PURPOSE_LENGTH)
    return purpose[:1].upper() + purpose[1:]


def _trimmed(text: str) -> str:
    fillers = CUES.found_in(text, "filler")
    start, end = 0, len(text)
    for cue in fillers:
        if not text[start : cue.start].strip(LOOSE_ENDS):
            start = cue.end
    for cue in reversed(fillers):
        if cue.start >= start and not text[cue.end : end].strip(LOOSE_ENDS):
            end = cue.start
    return text[start:end].strip(LOOSE_ENDS)


def checked_expense(written: dict[str, str], words: Words) -> dict[str, str]:
    """Without an amount, a currency or a date that the user never gave."""
    finders = {"amount": _amounts, "currency": _currencies, "date": _dates}
    fields = {
        name: next(finders[name](text, words), "") if name in finders else text
        for name, text in written.items()
    }
    return {name: text for name, text in fields.items() if text}


def _amounts(written: str, words: Words) -> Iterator[str]:
    """In the user's spelling, so that no currency comes with it that the user did not name."""
    meant = {reading for figure in find_figures(written) for reading in figure.readings}
    worked_out = expense_in(words)
    for text in [worked_out.fields.get("amount", "") if worked_out else "", *words.said]:
        for figure in find_figures(text):
            if figure.kind == Kind.AMOUNT and meant.intersection(figure.readings):
                yield figure.text


def _currencies(written: str, words: Words) -> Iterator[str]:
    meant = set(codes_for([written]))
    for text in words.said:
        signs = [sign for figure in find_figures(text) for sign in figure.signs]
        for sign in [*signs, *(text[hit.start : hit.end] for hit in find_currencies(text))]:
            if meant.intersection(codes_for([sign])):
                yield sign


def _dates(written: str, words: Words) -> Iterator[str]:
    meant = None
    with suppress(Unclear):
        meant = parse_date(written, words.today)
    for text in words.said:
        for day in find_dates(text, words.today):
            if meant in day.readings:
                yield day.text
        if written.casefold() in text.casefold():
            yield written
