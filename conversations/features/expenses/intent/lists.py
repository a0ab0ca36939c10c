"""Cutting a message into the expenses that it tells of."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from functools import cached_property
from itertools import pairwise

from conversations.finance.dates import find_dates
from conversations.finance.figures import Figure, find_figures
from conversations.intent.cues import COMMON, count_words
from conversations.intent.words import Words

from .abroad import RATE
from .amounts import amounts_paid, total_of
from .cues import CUES, says
from .expense import purpose_in, things_in
from .measures import measure_in

BULLET = re.compile(r"^[ \t]*(?:[-*•–]|\d{1,2}[.)])[ \t]+", re.MULTILINE)
TOTAL = re.compile(r"(total):", re.IGNORECASE)
TIMES = re.compile(r"(?<=\d)[x×](?=[$€£]?\d)")
# As a heading, "Sat" or "Sun" can only be a day.
SHORT_DAY = re.compile(r"(?<!on )\b(mon|tues?|wed|thur?s?|fri|sat|sun)(?=:| -)", re.IGNORECASE)
BREAK = re.compile(r"[\n;；。]|[.!?](?=\s)")
PAUSE = re.compile(r"[，、]|(?<!\d),|,(?!\d)")
# In words. Anything longer that has no amount is a remark, and not one more expense.
SHORT = 3


@dataclass
class Piece:
    text: str
    follows_a_break: bool = False
    is_a_name: bool = False

    @cached_property
    def amounts(self) -> list[Figure]:
        return amounts_paid(Words(RATE.sub(lambda rate: " " * len(rate[0]), self.text)))

    @cached_property
    def kinds(self) -> set[str]:
        return {cue.name for cue in things_in(self.text)}

    @property
    def is_priced(self) -> bool:
        return bool(self.amounts or measure_in(self.text))

    @property
    def cost(self) -> Decimal:
        figures = find_figures(total_of(self.amounts, Words(self.text)))
        return figures[0].readings[0] if figures else Decimal(0)

    def __add__(self, other: "Piece") -> "Piece":
        return Piece(self.text + other.text, self.follows_a_break)


def is_a_removal(text: str) -> bool:
    cues = [cue for cue in CUES.found_in(text, "lead") if cue.name == "drop"]
    leads = bool(cues) and not purpose_in(text[: cues[0].start], []).removeprefix("And")
    return leads or _points_back(text)


def without_the_order(text: str) -> str:
    """A removal, less the words that make it one."""
    for cue in reversed(CUES.found_in(text, "lead")):
        if cue.name in ("drop", "drop_it"):
            text = text[: cue.start] + text[cue.end :]
    return text


def _points_back(text: str) -> bool:
    return any(cue.name == "drop_it" for cue in CUES.found_in(text, "lead"))


def pieces_of(text: str, today: date) -> list[str]:
    """One for each expense, with the words around it."""
    text = _tidied(text)
    if paired := _paired(text):
        return paired
    clauses = [part for whole in _clauses(text, today) for part in _unpunctuated(whole)]
    if not any(clause.is_priced or is_a_removal(clause.text) for clause in clauses):
        clauses = [_listed(clause, today) for clause in clauses]
    pieces: list[Piece] = []
    waiting: list[Piece] = []
    for clause in _without_their_sum(clauses):
        if not pieces:
            pieces.append(clause)
        elif waiting or (clause.follows_a_break and pieces[-1].is_priced):
            # A heading, or the start of a sentence, belongs with what comes next.
            waiting.append(clause)
            if clause.is_priced or clause.kinds or is_a_removal(clause.text):
                _place(sum(waiting[1:], waiting[0]), pieces)
                waiting = []
        else:
            _place(clause, pieces)
    if waiting:
        pieces[-1] = sum(waiting, pieces[-1])
    kept = pieces[:1]
    for piece in pieces[1:]:
        if _is_a_remark(piece, kept[-1]):
            kept[-1] += piece
        elif is_a_removal(kept[-1].text) and _is_a_bare_name(piece):
            kept.append(Piece(f"remove {_unjoined(piece.text)}"))
        else:
            kept.append(piece)
    return [_unjoined(piece.text) for piece in kept]


def _tidied(text: str) -> str:
    text = TOTAL.sub(r"\1", BULLET.sub("", text))
    text = TIMES.sub(" x ", SHORT_DAY.sub(r"on \1", text))
    return re.sub(r":(?=\s)", ",", text)


def _paired(text: str) -> list[str]:
    """The two of "lunch and dinner were 14 and 33"."""
    things, amounts = things_in(text), Piece(text).amounts
    if not 1 < len(things) == len(amounts) or things[-1].end > amounts[0].start:
        return []
    gaps = [text[one.end : other.start] for one, other in pairwise(things)]
    gaps += [text[one.end : other.start] for one, other in pairwise(amounts)]
    if any(purpose_in(gap, []) or gap.isspace() for gap in gaps):
        return []
    if CUES.names_in(text[amounts[0].end :], "expense") & {"added", "included", "total"}:
        return []
    around = text[: things[0].start], text[things[-1].end : amounts[0].start]
    return [
        f"{around[0]}{text[thing.start : thing.end]}{around[1]}{amount.text}"
        + text[amounts[-1].end :]
        for thing, amount in zip(things, amounts, strict=True)
    ]


def _listed(clause: Piece, today: date) -> Piece:
    """With no amounts to go by, a short name stands apart: "a flight and a dinner"."""
    name = purpose_in(clause.text, [*find_dates(clause.text, today)])
    is_a_name = bool(clause.kinds) and count_words(name) < SHORT
    is_a_part = "included" in CUES.names_in(clause.text, "expense") or says(clause.text, "mistake")
    return replace(clause, is_a_name=is_a_name and not is_a_part)


def _without_their_sum(clauses: list[Piece]) -> list[Piece]:
    """The total of a list is no expense, and is not its last one's."""
    priced = [clause for clause in clauses if clause.amounts]
    for clause in (priced[0], priced[-1]) if len(priced) > 2 else ():
        if "total" in CUES.names_in(clause.text, "expense") and not clause.kinds:
            is_a_last_line = clause.text.lower().split()[0].startswith(("total", "grand"))
            is_the_sum = 2 * clause.cost == sum(each.cost for each in priced)
            if is_the_sum or (is_a_last_line and clause.follows_a_break):
                amount = clause.amounts[0]
                rest = Piece(clause.text[: amount.start].rstrip() + clause.text[amount.end :])
                return [rest if each is clause else each for each in clauses]
    return clauses


def _clauses(text: str, today: date) -> Iterator[Piece]:
    whole = [range(day.start, day.end) for day in find_dates(text, today)]
    whole += [range(figure.start, figure.end) for figure in find_figures(text)]
    breaks = {found.start() for found in BREAK.finditer(text)}
    pauses = {found.start() for found in PAUSE.finditer(text)}
    joins = {cue.start for cue in CUES.found_in(text, "joining")}
    cuts = [cut for cut in sorted(breaks | pauses | joins) if not any(cut in s for s in whole)]
    for start, end in pairwise([0, *cuts, len(text)]):
        yield Piece(text[start:end], start in breaks)


def _unpunctuated(clause: Piece) -> list[Piece]:
    """The two of "taxi 38 dinner 52", and of "38 taxi 52 dinner"."""
    text, amounts = clause.text, clause.amounts
    cues = CUES.names_in(text, "expense")
    if len(amounts) < 2 or "included" in cues or ("added" in cues and len(clause.kinds) < 2):
        return [clause]
    things = things_in(text)
    if not things or says(text, "mistake"):
        return [clause]
    if things[0].start < amounts[0].start:
        gaps = [(one.end, other.start) for one, other in pairwise(amounts)]
        starts = [next((t.start for t in things if a <= t.start < b), 0) for a, b in gaps]
    else:
        starts = [each.start for each in amounts[1:] if each.start < things[-1].start]
    edges = pairwise([0, *filter(None, starts), len(text)])
    return [Piece(text[start:end], clause.follows_a_break and not start) for start, end in edges]


def _place(clause: Piece, pieces: list[Piece]) -> None:
    if _begins_another(clause, pieces[-1]):
        pieces.append(clause)
    else:
        pieces[-1] += clause


def _begins_another(clause: Piece, last: Piece) -> bool:
    if is_a_removal(clause.text):
        is_about_the_last = _points_back(clause.text) and last.kinds and not clause.kinds
        return not is_about_the_last or last.is_priced or is_a_removal(last.text)
    if is_a_removal(last.text):
        return clause.is_priced or bool(clause.kinds)
    if not last.is_priced:
        is_told = says(last.text, "was") and says(clause.text, "was")
        is_apart = is_told or clause.is_a_name or clause.text.startswith(("\n", ";"))
        return is_apart and bool(last.kinds and clause.kinds - last.kinds)
    cues = CUES.names_in(clause.text, "expense")
    if "included" in cues:
        return False
    if not clause.is_priced:
        return bool(clause.kinds) and bool(last.kinds or purpose_in(last.text, [*last.amounts]))
    if clause.kinds or measure_in(clause.text):
        return not (clause.kinds == last.kinds and says(clause.text, "mistake"))
    is_more_of_it = cues & {"added", "total", "each"} or says(clause.text, "card")
    is_corrected = COMMON.names_in(clause.text, "link") & {"withdrawn", "corrected"}
    # "Two taxis, 18 and 24", or a third after those.
    is_one_of_several = bool(CUES.found_in(last.text, "several")) or not _has_words(last)
    return (_has_words(clause) or is_one_of_several) and not is_more_of_it and not is_corrected


def _has_words(piece: Piece) -> bool:
    in_amounts = sum(count_words(amount.text) for amount in piece.amounts)
    return count_words(_unjoined(piece.text)) > in_amounts


def _is_a_remark(piece: Piece, last: Piece) -> bool:
    if piece.is_priced or is_a_removal(piece.text) or is_a_removal(last.text):
        return False
    if not last.is_priced:
        return False
    is_listed = not piece.text.startswith((",", ".")) and bool(piece.kinds - last.kinds)
    return not is_listed or count_words(_unjoined(piece.text)) > SHORT


def _is_a_bare_name(piece: Piece) -> bool:
    """As the end of "drop the taxi and the dinner" is."""
    is_more = piece.is_priced or says(piece.text, "another") or says(piece.text, "keep")
    return not is_more and count_words(_unjoined(piece.text)) <= SHORT


def _unjoined(text: str) -> str:
    text = text.lstrip(" \n,;.!?，、；。")
    for cue in CUES.found_in(text, "joining")[:1]:
        if cue.start == 0:
            return _unjoined(text[cue.end :])
    return text
