"""Splitting a message into clauses, and telling by their words which state the user's own facts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from conversations.memory.reading.languages import Language, language_of

# Not the stop in 1.5, in "p.a." or after an abbreviation that an amount follows.
SENTENCE_END = re.compile(
    r"[!?\n。！？؟।]+|(?<!\b[a-z]\.[a-z])(?<!\b(?:rs|fr|ca|vs))(?<!\bapprox)\.+(?=[\s\"”]|$)",
    re.IGNORECASE,
)
PAUSE = re.compile(r"(?<!\d)[,，]|[,，](?![\d\-–])|[;；、()（）—]|(?<=\D\s)[-–](?=\s\D)|(?=¿)")
WORDS = re.compile(r"[^\s,，;；、()（）—.!。！।](?:.*[^\s,，;；、()（）—.!。！।])?", re.DOTALL)
DIGIT = re.compile(r"\d")
QUOTATION_MARK = re.compile('["“”„«»「」]')
QUESTION_MARKS = ("?", "？", "؟")
LONGEST_WORD = 12
MOODS = ("supposed", "imagined", "really", "negated", "past", "present", "changed", "asked")


@dataclass(frozen=True)
class Clause:
    text: str
    start: int
    end: int
    of_another: bool = False
    supposed: bool = False
    negated: bool = False
    past: bool = False
    """It was so once, or it is told in the past tense."""
    asked: bool = False
    sentence: int = 0
    """Which of the message's sentences it is in."""

    @property
    def is_own_fact(self) -> bool:
        return not (self.of_another or self.supposed or self.negated or self.past or self.asked)


def clauses(text: str) -> list[Clause]:
    """In order. Every letter and digit of the text is in one of them."""
    language, found = language_of(text), []
    of_another = imagined = False
    quotation_marks = 0
    for number, (begins, ends) in enumerate(_spans(0, len(text), _sentence_ends(text))):
        sentence = text[begins:ends]
        supposed = past = asked = False
        changed = bool(language["changed"].search(sentence))
        for start, end in _spans(begins, ends, _cuts(sentence, language, changed)):
            if not (words := WORDS.search(text, start, end)):
                continue
            said = language.blanked(words[0], "idioms")
            has = {name for name in MOODS if language[name].search(said)}
            figure_at = digit.start() if (digit := DIGIT.search(said)) else len(said)
            quoted = (quotation_marks + len(QUOTATION_MARK.findall(said, 0, figure_at))) % 2
            quotation_marks += len(QUOTATION_MARK.findall(said))

            whose = _is_anothers(said, figure_at, language)
            of_another = of_another if whose is None else whose
            imagined = "imagined" in has or (imagined and "really" not in has)
            supposed = "supposed" in has or (supposed and "really" not in has)
            past = ("past" in has or (past and "present" not in has)) and "changed" not in has
            left_behind = changed and bool(digit and language["before"].match(said))
            if changed and language["after"].match(said):
                past = False
            asked = (
                "asked" in has
                or (asked and not language["own"].match(said))
                or (said.endswith(QUESTION_MARKS) and not asked)
            )
            found.append(
                Clause(
                    words[0],
                    *words.span(),
                    of_another=of_another or bool(quoted),
                    supposed=supposed or imagined,
                    negated="negated" in has,
                    past=past or left_behind,
                    asked=asked,
                    sentence=number,
                )
            )
    return found


def _spans(start: int, end: int, cuts: Iterator[int]) -> Iterator[tuple[int, int]]:
    return pairwise(sorted({start, *(start + cut for cut in cuts), end}))


def _sentence_ends(text: str) -> Iterator[int]:
    return (stop.end() for stop in SENTENCE_END.finditer(text))


def _cuts(sentence: str, language: Language, changed: bool) -> Iterator[int]:
    """Where its clauses begin. "Up from 1200 to 1450" is three, as only one figure still holds."""
    whole = language.blanked(sentence, "couples")
    sure = {cut.start() for cut in (*PAUSE.finditer(whole), *language["joins"].finditer(whole))}
    after_a_figure = {word.start() for word in language["opens"].finditer(whole)}
    if changed and (before := language["before"].search(whole)):
        sure.add(before.start())
        after_a_figure |= {word.start() for word in language["after"].finditer(whole, before.end())}
    start = searched = 0
    has_figure = False
    for cut in sorted(sure | after_a_figure):
        has_figure, searched = has_figure or bool(DIGIT.search(whole, searched, cut)), cut
        word_before = "".join(whole[max(cut - LONGEST_WORD, start) : cut].split()[-1:])
        if cut in sure or (has_figure and not language["binds"].fullmatch(word_before)):
            start, has_figure = cut, False
            yield cut


def _is_anothers(said: str, figure_at: int, language: Language) -> bool | None:
    """By who was named last before the figure, or else first after it. None if nobody was."""
    if language["couples"].search(said):
        return False
    named = sorted(
        (word.start(), kind)
        for kind in ("own", "others", "mentions")
        for word in language[kind].finditer(said)
    )
    if not named:
        return None
    if named[0][1] == "own":
        if language["dealings"].search(said):
            return False
        named = [(at, kind) for at, kind in named if kind != "mentions"]
    before = [kind for at, kind in named if at < figure_at]
    return (before[-1] if before else named[0][1]) != "own"
