"""One expense, as the fields of a claim, from the way that somebody tells of it."""

from dataclasses import dataclass, field

from conversations.finance.currencies import find_currencies
from conversations.finance.dates import FoundDate, find_dates
from conversations.finance.figures import Figure
from conversations.intent.cues import COMMON, Cue, count_words
from conversations.intent.words import Words
from conversations.memory.reading.words import is_small_talk
from conversations.text import one_line

from .amounts import amounts_paid, total_of
from .cues import CUES, says
from .measures import measure_in

PURPOSE_LENGTH = 120
FIGURES = {"amount", "currency", "date"}
LOOSE_ENDS = " \t\n,.;:!?-–—*=/+()，。、：！？"


@dataclass
class Expense:
    fields: dict[str, str] = field(default_factory=dict)
    """As a user would type them into the card."""
    question: str = ""


def asks_after_claims(words: Words) -> bool:
    cues = CUES.names_in(words.message, "expense")
    is_asking = "question" in words.tone or words.is_terse
    return is_asking and "status" in cues and not ("rules" in cues and "own" not in words.tone)


def asks_after_rules(words: Words) -> bool:
    """As "Can I spend 80 on dinner?" does, which is for the policy to answer."""
    text = words.message
    cues = {cue.name for cue in CUES.found_in(text, "expense")}
    is_asked = any(mark in text for mark in "?？¿")
    if measure_in(text) and not is_asked:
        return False  # "3 days per diem, please"
    if "rules" in cues and (
        "question" in words.tone or not (amounts_paid(words) or "claim" in cues)
    ):
        return True
    if says(text, "spent") or find_dates(text, words.today):
        return False
    opens = any(cue.start == 0 for cue in CUES.found_in(text, "asking"))
    may = "may" in CUES.names_in(text, "expense")
    return says(text, "permission") or (is_asked and (opens or may))


def expense_in(words: Words, draft: dict[str, str] | None = None) -> Expense | None:
    """`draft` is the fields of the open one."""
    text, tone = words.message, words.tone
    amounts = amounts_paid(words)
    days = [day for day in find_dates(text, words.today) if not _is_withdrawn(text, day.start)]
    category = category_in(text) or category_in(CUES.respelled(text, "category"))
    fields = {
        "category": category,
        "amount": total_of(amounts, words),
        "currency": currency_in(text, [*amounts, *days]),
        "date": days[-1 if "change" in tone else 0].text if days else "",
    }
    if not _tells_of_one(words, fields, has_amounts=bool(amounts), has_draft=draft is not None):
        return None
    if draft is None or _describes(fields, words, draft):
        fields["purpose"] = purpose_in(text, [*amounts, *days])
    known = {name: fields.get(name) or value for name, value in (draft or fields).items()}
    if known["amount"] and known.get("purpose") and not known["category"]:
        nearest = words.nearest(known["purpose"], CUES.table("purchases"))
        fields["category"] = nearest if nearest and nearest != "unknown" else ""

    expense = Expense({name: value for name, value in fields.items() if value})
    if amounts and not fields["amount"]:
        listed = " or ".join(figure.text for figure in amounts[:4])
        expense.question = f"A claim has one amount. Is this one for {listed}?"
    # "Submit it" names no field, and is still better answered by the draft than by a model.
    is_about_it = draft and "claim" in CUES.names_in(text, "expense") and words.is_terse
    return expense if expense.fields or expense.question or is_about_it else None


def corrects(words: Words, filed: dict[str, str]) -> bool:
    """Whether it changes the claim with these fields, rather than tell of another expense."""
    expense = expense_in(words, draft=dict.fromkeys(filed, ""))
    if not expense or not (expense.question or expense.fields.keys() & FIGURES):
        return False
    if words.tone & {"also", "change"} == {"change"}:
        category = category_in(words.message)
        return not category or (category == filed["category"] and "date" not in expense.fields)
    is_bare = expense.fields.keys() <= FIGURES and "also" not in words.tone
    return is_bare and "claim" not in CUES.names_in(words.message, "expense")


def _tells_of_one(
    words: Words, fields: dict[str, str], *, has_amounts: bool, has_draft: bool
) -> bool:
    """Rather than ask for a rule, as "Can I claim parking?" does, or chat."""
    cues = {cue.name for cue in CUES.found_in(words.message, "expense")}
    is_question = "question" in words.tone
    if "none" in cues or asks_after_rules(words):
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


def category_in(text: str) -> str:
    """The first that is named, since a "taxi to the hotel" is transport."""
    named = things_in(text) or _named(text)[::-1]
    return named[0].name if named else ""


def things_in(text: str) -> list[Cue]:
    """The words for what was bought, and not for where, when or why."""
    places = CUES.found_in(text, "place")
    things = [cue for cue in _named(text) if not any(_governs(text, each, cue) for each in places)]
    for outcome in CUES.found_in(text, "outcome")[:1]:
        if not any(map(str.isdigit, text[: outcome.start])):
            return [cue for cue in things if cue.start > outcome.start] or things
    return things


def _named(text: str) -> list[Cue]:
    return [cue for cue in CUES.found_in(text, "category") if not _is_withdrawn(text, cue.start)]


def _governs(text: str, place: Cue, cue: Cue) -> bool:
    between = text[place.end : cue.start]
    is_near = count_words(between) <= 1 and not any(map(str.isdigit, between))
    return place.end <= cue.start and is_near


def currency_in(text: str, found: list[Figure | FoundDate]) -> str:
    """One that is named apart from the amount, as in "it was in euros"."""
    taken = [range(each.start, each.end) for each in found]
    named = [
        hit
        for hit in find_currencies(text)
        if not any(hit.start in span for span in taken) and not _is_withdrawn(text, hit.start)
    ]
    return text[named[-1].start : named[-1].end] if named else ""


def purpose_in(text: str, found: list[Figure | FoundDate]) -> str:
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
