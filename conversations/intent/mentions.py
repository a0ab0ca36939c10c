"""The figures of a text, each with what the words around it say that it is."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import pairwise

from conversations.finance.figures import Figure, Kind, find_figures
from conversations.intent.cues import UNSPACED, Cue, count_words, cues_in, names_in, table
from conversations.memory.clauses import Clause, clauses

TIMES_A_YEAR = {"year": 1, "month": 12, "fortnight": 26, "week": 52}
# With more than these, a text is a paste and not a question.
MOST_FIGURES = 40
MOST_CHARACTERS = 2000
# Under this, a number with nothing to mark it as money is likelier an age, a count or a rate.
SMALL_NUMBER = 100

# Distances are in words.
REACH = 4
ACROSS_A_JOIN = 3
ACROSS_A_PAUSE = 10
PAUSE = re.compile(r"[,;!?()\n，。；、！？]|\.(?!\w)| [-–—] ")


@dataclass(frozen=True)
class Mention:
    figure: Figure
    kind: Kind
    """A bare number after "at" or "rate" is a rate."""
    role: str = ""
    """A list's name in the `amount` or `rate` table of cues."""
    period: str = ""
    debt: str = ""
    """The kind of debt that is named nearest to it."""
    debt_name: str = ""

    @property
    def size(self) -> Decimal:
        """An amount that comes round is by the month, and a rate is by the year."""
        value, times = self.figure.readings[0], TIMES_A_YEAR.get(self.period)
        if not times:
            return value
        return value * times if self.kind == Kind.RATE else round(value * times / 12, 2)

    @property
    def is_small_number(self) -> bool:
        is_marked = self.figure.signs or self.period or self.role
        return self.kind == Kind.AMOUNT and not is_marked and self.size < SMALL_NUMBER


def mentions_in(text: str, *, own: bool = False, stated: bool = False) -> list[Mention]:
    """Without those that the text corrects.

    Somebody else's figure, or a past one, gives way to the user's present one of its kind.
    With `own` it is left out anyway, and with `stated` so is one that is supposed or asked about.
    """
    figures = find_figures(text) if len(text) <= MOST_CHARACTERS else []
    names = [range(cue.start, cue.end) for cue in cues_in(text, "name")] if figures else []
    figures = [each for each in figures if not any(each.start in name for name in names)]
    if not 0 < len(figures) <= MOST_FIGURES:
        return []
    mentions, parts = _standing(text, _described(text, figures)), clauses(text)
    if stated:
        return _within(mentions, (part for part in parts if part.is_own_fact))
    if own:
        mentions = _within(mentions, (part for part in parts if not part.of_another))
    present = _within(mentions, (part for part in parts if not (part.of_another or part.past)))
    kinds = {(mention.kind, mention.role) for mention in present}
    return [each for each in mentions if each in present or (each.kind, each.role) not in kinds]


def distance(text: str, cue: Cue, figure: Figure) -> int:
    leads = cue.start < figure.start
    between = text[cue.end : figure.start] if leads else text[figure.end : cue.start]
    links = names_in(between, "link")
    # In "the payment on 300k", the figure is not the payment.
    is_parted = "joining" in links or (leads and "object" in links)
    pauses = len(PAUSE.findall(between))
    return count_words(between) + ACROSS_A_JOIN * is_parted + ACROSS_A_PAUSE * pauses


def _described(text: str, figures: list[Figure]) -> list[Mention]:
    amounts = [figure for figure in figures if figure.kind == Kind.AMOUNT]
    cues = cues_in(text, "period", "amount")
    periods = _periods(text, [c for c in cues if c.name in TIMES_A_YEAR], figures, amounts)
    roles = _attached(text, [c for c in cues if c.name not in TIMES_A_YEAR], figures, amounts)
    could_be_rates = [f for f in figures if f.kind == Kind.RATE or _is_bare_and_small(f)]
    rate_roles = _attached(text, cues_in(text, "rate"), figures, could_be_rates)
    debts = cues_in(text, "debt")

    mentions = []
    for figure in figures:
        mention = Mention(figure, figure.kind, roles.get(figure, ""), periods.get(figure, ""))
        if mention.period and mention.role in ("", "debt", "saved", "price", "goal"):
            mention = replace(mention, role="payment")
        if figure.kind == Kind.RATE or (figure in rate_roles and not mention.period):
            mention = _as_rate(text, figure, rate_roles.get(figure, ""), cues)
        if debts:
            debt = min(debts, key=lambda cue: distance(text, cue, figure))
            mention = replace(mention, debt=debt.name, debt_name=text[debt.start : debt.end])
        mentions.append(mention)
    return mentions


def _periods(
    text: str, cues: list[Cue], figures: list[Figure], amounts: list[Figure]
) -> dict[Figure, str]:
    """In "what does a 9,000 loan cost a month", the month is the answer's and not the loan's."""
    periods = _attached(text, cues, figures, amounts)
    if periods and "loan" in names_in(text, "topic"):
        largest = max(amounts, key=lambda figure: figure.readings[0])
        if all(distance(text, cue, largest) > 0 for cue in cues):
            periods.pop(largest, None)
    return periods


def _is_bare_and_small(figure: Figure) -> bool:
    return figure.kind == Kind.AMOUNT and not figure.signs and figure.readings[0] < SMALL_NUMBER


def _as_rate(text: str, figure: Figure, role: str, cues: list[Cue]) -> Mention:
    """In "2% a month" the rate is monthly, and in "6% monthly payment?" it is not."""
    is_monthly = any(
        cue.name == "month"
        and text[figure.end : cue.start].isspace()
        and count_words(text[cue.start : cue.end]) > 1
        for cue in cues
    )
    return Mention(figure, Kind.RATE, "" if role == "interest" else role, "month" * is_monthly)


def _attached(
    text: str, cues: list[Cue], figures: Sequence[Figure], eligible: Sequence[Figure]
) -> dict[Figure, str]:
    """Each cue goes to the nearer of its two neighbours, and each figure keeps its nearest cue."""
    order = [*table("amount"), *table("rate"), *TIMES_A_YEAR]
    best: dict[Figure, tuple[int, int, str]] = {}
    for cue in cues:
        before = [figure for figure in figures if figure.start <= cue.start][-1:]
        after = [figure for figure in figures if figure.start > cue.start][:1]
        neighbours = before + after if _follows_its_figure(text, cue) else after + before
        if near := {f: distance(text, cue, f) for f in neighbours if f in eligible}:
            figure = min(near, key=near.__getitem__)
            # A word for any debt or any rate says less than one for a certain kind.
            rank = near[figure] + 2 * (cue.name in ("debt", "interest"))
            claim = rank, order.index(cue.name), cue.name
            if near[figure] <= REACH:
                best[figure] = min(claim, best.get(figure, claim))
    return {figure: name for figure, (_, _, name) in best.items()}


def _follows_its_figure(text: str, cue: Cue) -> bool:
    is_spaced = not re.match(f"[{UNSPACED}]", text[cue.start])
    return is_spaced and cue.name in (*TIMES_A_YEAR, "fee", "down", "saved")


def _standing(text: str, mentions: list[Mention]) -> list[Mention]:
    """Without the 5 of "6, not 5" and of "5, sorry, 6"."""
    links = cues_in(text, "link")

    def linked(name: str, start: int, end: int, words: int) -> bool:
        return any(
            cue.name == name
            and start <= cue.start < end
            and count_words(text[cue.end : end]) <= words
            and (name == "corrected" or (cue.start > 0 and not PAUSE.search(text, cue.end, end)))
            for cue in links
        )

    withdrawn = {m for m in mentions if linked("withdrawn", 0, m.figure.start, words=0)}
    mentions = [each for each in mentions if each not in withdrawn] or mentions
    for kind in Kind:
        for old, new in pairwise([each for each in mentions if each.kind == kind]):
            is_same = not new.role or new.role == old.role
            if is_same and linked("corrected", old.figure.end, new.figure.start, words=2):
                mentions[mentions.index(new)] = replace(old, figure=new.figure)
                mentions = [each for each in mentions if each != old]
    return mentions


def _within(mentions: list[Mention], parts: Iterable[Clause]) -> list[Mention]:
    spans = [range(part.start, part.end) for part in parts]
    return [each for each in mentions if any(each.figure.start in span for span in spans)]
