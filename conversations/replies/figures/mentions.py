"""Each figure of a text, with what its sentence says about it."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from conversations.finance.figures import Figure, Kind, find_figures
from conversations.memory.reading.clauses import Clause, clauses
from conversations.memory.reading.languages import language_of
from conversations.memory.reading.words import terms, words
from conversations.replies.figures import cues
from conversations.replies.figures.cues import Role

REACH = 160
"""How many characters on each side of a figure are read."""
SENTENCE_END = re.compile(r"(?<!approx)(?<!\bca)(?<!e\.g)[.!?](?=\s)|[\n。!?]")
MARKUP = re.compile(
    r"""
      (?<!\d)\*+ | \*+(?![\d(]) | (?<!\w)_+ | _+(?!\w) | [\\`]  # emphasis, escapes and code
    | (?:https?://|mailto:)[^\s)]+ | &\#\w+;                    # addresses and entities
    | ^[ >]*\d{1,3}[.)](?=[ ])                                  # a list's numbers
    """,
    re.VERBOSE | re.MULTILINE,
)
LARGEST_COUNT = 12
SOMEBODY = "?"


@dataclass(frozen=True)
class Mention:
    figure: Figure
    role: Role
    period: str
    topic: frozenset[str]
    """The stems of the words that are about this figure and no other."""
    before: str
    after: str
    """Like `before`, the rest of its sentence."""
    lead: str
    """The words that lead up to it, without a hedge."""
    is_hedged: bool
    clause: Clause | None
    person: str
    """The relative or friend whom it is said of, or SOMEBODY for a pronoun."""

    @cached_property
    def context(self) -> frozenset[str]:
        """Like `topic`, of the whole sentence."""
        return topic_of(self.sentence)

    @property
    def sentence(self) -> str:
        return f"{self.before}{self.figure.text}{self.after}"


def without_markup(text: str) -> str:
    return MARKUP.sub("", text)


def mentions(text: str) -> list[Mention]:
    """Markdown is read through, so `**30** years` is a term. Offsets are those of `text`."""
    hidden = {at for markup in MARKUP.finditer(text) for at in range(*markup.span())}
    places = [at for at in range(len(text)) if at not in hidden]
    placed = []
    for mention in _mentions(without_markup(text)):
        figure = mention.figure
        figure = replace(figure, start=places[figure.start], end=places[figure.end - 1] + 1)
        placed.append(replace(mention, figure=figure))
    return placed


def around(text: str, start: int, end: int) -> tuple[str, str]:
    """The rest of the sentence, on each side."""
    before, after = text[max(start - REACH, 0) : start], text[end : end + REACH]
    return SENTENCE_END.split(before)[-1], SENTENCE_END.split(f"{after} ")[0]


def topic_of(text: str) -> frozenset[str]:
    return frozenset(term for term in terms(text) if not term[0].isdigit()) - cues.FILLER


def subject_of(text: str) -> Role:
    """The first thing named, as "the payment on a loan" is a payment."""
    names = [cues.role_of(name) for name in cues.NAME.finditer(cues.INCLUSION.sub("", text))]
    return next((role for role in names if role != cues.PAID), names[0] if names else Role.NONE)


def _mentions(text: str) -> Iterator[Mention]:
    if not (figures := find_figures(text)):
        return
    parts, relatives = clauses(text), language_of(text)["relatives"]
    starts = [clause.start for clause in parts]
    read_to, topic = 0, frozenset[str]()
    for index, figure in enumerate(figures):
        limit = figures[index + 1].start if index + 1 < len(figures) else len(text)
        before, after = around(text, figure.start, figure.end)
        lead = text[max(read_to, figure.start - len(before)) : figure.start]
        lead, hedges = cues.HEDGE.subn("", lead)
        phrase = cues.JOINT.split(lead)[-1]
        if _only_links(phrase):  # As in "Your payment, at this rate, is" or "rent is up, it's".
            phrase = _last_subject(before) + phrase
        tail, *rest = cues.JOINT.split(after[: limit - figure.end], maxsplit=1)
        runs_on = not rest and figure.end + len(tail) == limit < len(text)

        role, period, used = _role(figure, phrase, tail, runs_on)
        if figure.kind is Kind.TERM:
            role = _role_of_term(lead, before, after)
        # What stands between two figures is about the second, except in "800 on my Visa at 21%".
        keeps_tail = not runs_on or figures[index + 1].kind is not figure.kind
        is_detail = figure.kind is not Kind.AMOUNT and len(phrase) == len(lead) < len(before)
        own_topic = topic_of(f"{phrase} {tail if keeps_tail else tail[:used]}")
        topic = own_topic or (topic if is_detail else own_topic)
        read_to = figure.end + used
        if role or period or not _is_count(figure, tail):
            clause = parts[max(bisect_right(starts, figure.start) - 1, 0)] if parts else None
            person = _person(before, relatives)
            yield Mention(
                figure, role, period, topic, before, after, lead, bool(hedges), clause, person
            )


def _person(before: str, relatives: re.Pattern[str]) -> str:
    """Whoever was named last, unless the reader was addressed since."""
    since = cues.YOURS.split(before)[-1]
    if named := relatives.findall(since):
        return str(named[-1]).lower()
    return SOMEBODY if cues.THIRD_PERSON.search(since) else ""


def _only_links(phrase: str) -> bool:
    return bool(cues.COPULA.search(phrase)) and not (cues.NAME.search(phrase) or topic_of(phrase))


def _last_subject(before: str) -> str:
    """The start of the nearest part of the sentence that names something ahead of any figure."""
    heads = [re.split(r"\d", part)[0] for part in cues.JOINT.split(before)]
    return next((head for head in reversed(heads) if cues.NAME.search(head)), "")


def _role(figure: Figure, phrase: str, tail: str, runs_on: bool) -> tuple[Role, str, int]:
    """Its role, its period, and how many characters after it went to saying so."""
    tail = re.sub(r"/(?= ?(?:month|year|week))", " per ", tail, count=1).replace("/", " ")
    follows = cues.PERIOD.match(tail, len(tail) - len(tail.lstrip()))
    used = follows.end() if follows else 0
    # In "the monthly payment on a 9,000 loan", nothing before the figure is about it.
    leading = None if cues.PREPOSITION.search(phrase) else cues.PERIOD.search(phrase)
    period = cues.period_of(follows or leading)
    role = _role_before(phrase)
    named, end = _role_after(tail, used)
    # In "rent 900 salary 4000" and "at 5% the payment is 900", a name belongs to the next figure.
    leads_on = cues.COPULA.search(tail) or (role and _leads_on(tail[used:end], tail[end:]))
    if named and not (runs_on and leads_on):
        role, used = named, end
    if figure.kind is Kind.RATE:
        is_interest = cues.RATE_NAME.search(f"{phrase[-30:]} {tail[:5]}")
        return role & cues.OF_RATES or (Role.INTEREST if is_interest else Role.NONE), "", used
    if role == cues.PAID and period:
        role = cues.BILLS
    if role == Role.OWED and period:  # As in "my mortgage is 1,800 a month".
        role = Role.PAYMENT
    if role == Role.TOTAL and period:
        role = Role.NONE
    return role, period, used


def _role_before(phrase: str) -> Role:
    if cues.COPULA.search(re.sub(r"\s(?:of|de)\s*$", "", phrase)):
        return subject_of(phrase)
    names = list(cues.NAME.finditer(cues.INCLUSION.sub("", phrase)))
    if not names or cues.PREPOSITION.search(phrase):
        return Role.NONE
    is_near = len(words(names[-1].string[names[-1].end() :])) <= 3
    return cues.role_of(names[-1]) if is_near else Role.NONE


def _role_after(tail: str, at: int) -> tuple[Role, int]:
    if down := cues.DOWN.match(tail, at):
        return Role.DOWN_PAYMENT, down.end()
    link = cues.LINK.match(tail, at)
    assert link, "All of its parts are optional."
    if name := cues.NAME.match(tail, link.end()):
        role = cues.role_of(name)
        # What is paid "on a loan" or "to save" is neither the loan nor the saving.
        if role != cues.PAID and (not link["purpose"] or role in Role.RENT | Role.FUND):
            return role, name.end()
    return Role.NONE, at


def _leads_on(name: str, rest: str) -> bool:
    return bool(cues.NAME.fullmatch(name.strip())) and not topic_of(rest)


def _role_of_term(lead: str, before: str, after: str) -> Role:
    is_taken = cues.TIME_TAKEN.search(lead) or (
        lead.strip() == "for" and cues.PERIOD.search(before)
    )
    is_until = cues.TIME_UNTIL.search(lead) and cues.FINISHING.search(f"{before} {after}")
    return Role.TIME if is_taken or is_until else Role.NONE


def _is_count(figure: Figure, tail: str) -> bool:
    """As in "3 options" or "divide by 12"."""
    if figure.kind is not Kind.AMOUNT or figure.signs or not figure.text.isdigit():
        return False
    number, noun = figure.readings[0], " ".join(tail.split()[:1])
    return number <= LARGEST_COUNT or (number < 100 and bool(terms(noun)))
