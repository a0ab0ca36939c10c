"""Cutting a message into the expenses that it tells of."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import pairwise

from conversations.finance.dates import find_dates
from conversations.finance.figures import Figure, find_figures
from conversations.intent.cues import COMMON, count_words
from conversations.intent.words import Words

from .abroad import RATE
from .amounts import amounts_paid
from .cues import CUES, says
from .expense import purpose_in, things_in
from .measures import measure_in

BULLET = re.compile(r"^[ \t]*(?:[-*•–]|\d{1,2}[.)])[ \t]+", re.MULTILINE)
BREAK = re.compile(r"[\n;；。]|[.!?](?=\s)")
PAUSE = re.compile(r"[，、]|(?<!\d),|,(?!\d)")
# In words. Anything longer that has no amount is a remark, and not one more expense.
SHORT = 3


@dataclass
class Piece:
    text: str
    follows_a_break: bool = False

    @cached_property
    def amounts(self) -> list[Figure]:
        return amounts_paid(Words(RATE.sub(lambda rate: " " * len(rate[0]), self.text)))

    @cached_property
    def kinds(self) -> set[str]:
        return {cue.name for cue in things_in(self.text)}

    @property
    def is_priced(self) -> bool:
        return bool(self.amounts or measure_in(self.text))

    def __add__(self, other: "Piece") -> "Piece":
        return Piece(self.text + other.text, self.follows_a_break)


def is_a_removal(text: str) -> bool:
    cues = [cue for cue in CUES.found_in(text, "lead") if cue.name == "drop"]
    return bool(cues) and not purpose_in(text[: cues[0].start], []).removeprefix("And")


def pieces_of(text: str, today: date) -> list[str]:
    """One for each expense, with the words around it."""
    text = re.sub(r":(?=\s)", ",", BULLET.sub("", text))
    pieces: list[Piece] = []
    waiting: list[Piece] = []
    for clause in (part for whole in _clauses(text, today) for part in _unpunctuated(whole)):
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


def _clauses(text: str, today: date) -> Iterator[Piece]:
    whole = [
        range(each.start, each.end) for each in (*find_dates(text, today), *find_figures(text))
    ]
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
        return True
    if is_a_removal(last.text):
        return clause.is_priced or bool(clause.kinds)
    if not last.is_priced:
        is_told = says(last.text, "was") and says(clause.text, "was")
        is_apart = is_told or clause.text.startswith(("\n", ";"))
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
    has_words = count_words(_unjoined(clause.text)) > count_words(clause.amounts[0].text)
    return has_words and not is_more_of_it and not is_corrected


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
