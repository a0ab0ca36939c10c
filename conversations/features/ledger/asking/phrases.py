"""Which of a question's unlisted words name its subject, judged by where they stand."""

import re
from dataclasses import dataclass

from conversations.intent.cues import Cue

from .question import CUES
from .subjects import Subjects

WORD = re.compile(r"\w+(?:['’&.-]\w+)*|,")
JOINTS = (",", "vs", "versus", "than")
DETERMINERS = r"(?:(?:the|an?|my|our|all|any|some|this|that|these|those) )*"
AFTER_A_PREPOSITION = re.compile(
    r"\b(?:on|at|for|with|from|to|in|into|towards?|about|by|via|using|and|or|vs"
    rf"|since|before|after|during|until|over|around|while|when|last|this|past|an?) {DETERMINERS}$"
)
AFTER_A_PRONOUN = re.compile(
    r"\b(?:i|we|you|i'?ve|we'?ve|i'd|i'?m|we're|how|so|too|very|my money"
    r"|(?:manage|want|happen|seem|tend)\w* to) "
    r"(?:(?:have|had|am|are|been|just|even|ever|last|still|\w+ly) )*$"
)
BEFORE_AN_OBJECT = re.compile(r" (?:me|us|up|(?:out |off )?(?:my|our|the most|most))\b")


@dataclass
class Phrase:
    """Words that stand side by side."""

    start: int
    end: int
    text: str
    group: int
    """Those of one group have no "and" between them."""
    is_a_verb: bool


def phrases_in(text: str, rest: str, found: list[Cue]) -> list[Phrase]:
    """`rest` is the text folded, and blank where it has been read."""
    phrases: list[Phrase] = []
    group = 0
    for word in WORD.finditer(rest):
        start, end = word.span()
        cue = next((c.name for c in found if c.start <= start < c.end), "")
        if cue == "joint" or word[0] in JOINTS:
            group += 1
        elif not cue or cue in CUES.table("category"):
            is_a_verb = not cue and _is_a_verb(rest, start, end)
            last = phrases[-1] if phrases else None
            if last and text[last.end : start] == " " and not (is_a_verb or last.is_a_verb):
                last.end, last.text = end, f"{last.text} {text[start:end][:30]}"
            else:
                phrases.append(Phrase(start, end, text[start:end][:30], group, is_a_verb))
    return phrases


def subjects_among(
    phrases: list[Phrase], rest: str, subjects: Subjects, *, is_whole: bool
) -> list[str]:
    """A phrase that the ledger does not know is kept wherever it might narrow the question.

    `is_whole` says that the listed words alone ask something, so that a verb adds nothing.
    """
    known = [phrase for phrase in phrases if subjects.has_heard_of(phrase.text)]
    groups: dict[int, list[str]] = {}
    for phrase in phrases:
        if phrase.is_a_verb:
            narrows = not (known or is_whole)
        else:
            is_a_name = phrase.start > 0 and not phrase.text.islower()
            narrows = (
                not known or is_a_name or bool(AFTER_A_PREPOSITION.search(rest, 0, phrase.start))
            )
            narrows |= any(rest[each.end : phrase.start] == ", " for each in known)
        if narrows or phrase in known:
            groups.setdefault(phrase.group, []).append(subjects.trimmed(phrase.text))
    return [" ".join(texts)[:100] for texts in groups.values()]


def _is_a_verb(rest: str, start: int, end: int) -> bool:
    """Or a word of degree or manner."""
    if AFTER_A_PRONOUN.search(rest, 0, start):
        return True
    if AFTER_A_PREPOSITION.search(rest, 0, start):
        return False
    return bool(BEFORE_AN_OBJECT.match(rest, end)) or rest.endswith("ly", start, end)
