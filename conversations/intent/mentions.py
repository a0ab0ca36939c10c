"""The figures of a text, each with what the words around it say that it is."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import pairwise

from conversations.finance.figures import Figure, Kind, find_figures, read_figure
from conversations.intent.cues import COMMON, UNSPACED, Cue, count_words
from conversations.memory.reading.clauses import Clause, clauses

TIMES_A_YEAR = {"year": 1, "month": 12, "fortnight": 26, "week": 52}
# With more than these, a text is a paste and not a question.
MOST_FIGURES = 40
MOST_CHARACTERS = 2000
# Under this, a number with nothing to mark it as money is likelier an age, a count or a rate.
SMALL_NUMBER = 100

# Distances are in words.
REACH = 4
SHORT_REACH = 1
ACROSS_A_JOIN = 3
ACROSS_A_PAUSE = 10
# A word for any debt says less than one for a certain kind, and "gross" outweighs "salary".
VAGUENESS = {"debt": 2, "interest": 2, "gross": -2}
MODEL_YEAR = re.compile(r"\b(?:[Mm]y|[Oo]ur|[Aa]|[Tt]he) (20[0-3]\d) [A-Z][a-z]")
MONTHS = re.compile(r"(\d\d)m")
PAUSE = re.compile(r"[,;!?()\n，。；、！？]|\.(?!\w)| [-–—] ")


@dataclass(frozen=True)
class Mention:
    figure: Figure
    clause: Clause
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


def mentions_in(text: str) -> list[Mention]:
    """Without those that the text corrects."""
    figures = find_figures(text) if len(text) <= MOST_CHARACTERS else []
    figures = [figure for figure in figures if not _is_a_name(text, figure)]
    if not 0 < len(figures) <= MOST_FIGURES:
        return []
    return _standing(text, _described(text, _with_short_term(figures)))


def foremost(mentions: list[Mention]) -> list[Mention]:
    present = [each for each in mentions if not (each.clause.of_another or each.clause.past)]
    kinds = {(mention.kind, mention.role) for mention in present}
    return [each for each in mentions if each in present or (each.kind, each.role) not in kinds]


def distance(text: str, cue: Cue, figure: Figure) -> int:
    leads = cue.start < figure.start
    between = text[cue.end : figure.start] if leads else text[figure.end : cue.start]
    links = COMMON.names_in(between, "link")
    # In "the payment on 300k", the figure is not the payment.
    is_parted = "joining" in links or (
        leads and "object" in links and cue.name in ("payment", *TIMES_A_YEAR)
    )
    pauses = len(PAUSE.findall(between))
    return count_words(between) + ACROSS_A_JOIN * is_parted + ACROSS_A_PAUSE * pauses


def _is_a_name(text: str, figure: Figure) -> bool:
    if figure.signs or figure.kind != Kind.AMOUNT:
        return False
    around = text[max(figure.start - 12, 0) : figure.end + 12]
    return any(
        figure.text in around[cue.start : cue.end] for cue in COMMON.found_in(around, "name")
    ) or any(figure.text == year for year in MODEL_YEAR.findall(around))


def _with_short_term(figures: list[Figure]) -> list[Figure]:
    """Beside a rate and another amount, and with no other term, 24m is months and not millions."""
    kinds = [figure.kind for figure in figures]
    if Kind.TERM in kinds or Kind.RATE not in kinds or kinds.count(Kind.AMOUNT) < 2:
        return figures
    return [
        replace(figure, kind=Kind.TERM, readings=(Decimal(months[1]),))
        if (months := MONTHS.fullmatch(figure.text)) and int(months[1]) % 3 == 0
        else figure
        for figure in figures
    ]


def _described(text: str, figures: list[Figure]) -> list[Mention]:
    amounts = [figure for figure in figures if figure.kind == Kind.AMOUNT]
    cues = [cue for cue in COMMON.found_in(text, "period", "amount") if cue.name != "idiom"]
    periods = _periods(text, [c for c in cues if c.name in TIMES_A_YEAR], figures, amounts)
    roles = _attached(text, [c for c in cues if c.name not in TIMES_A_YEAR], figures, amounts)
    could_be_rates = [f for f in figures if f.kind == Kind.RATE or _is_bare_and_small(f)]
    rate_roles = _attached(text, COMMON.found_in(text, "rate"), figures, could_be_rates)
    debts, parts = COMMON.found_in(text, "debt"), clauses(text)

    mentions = []
    for figure in figures:
        clause = next((part for part in parts if part.end > figure.start), parts[-1])
        role, period = roles.get(figure, ""), periods.get(figure, "")
        mention = Mention(figure, clause, figure.kind, role, period)
        if mention.period and mention.role in ("", "debt", "saved", "price", "goal"):
            mention = replace(mention, role="payment")
        if figure.kind == Kind.RATE or (figure in rate_roles and not mention.period):
            mention = _as_rate(text, mention, rate_roles.get(figure, ""), cues)
        if debts:
            debt = min(debts, key=lambda cue: distance(text, cue, figure))
            mention = replace(mention, debt=debt.name, debt_name=text[debt.start : debt.end])
        mentions.append(mention)
    return [replace(each, role="") if _is_paid_off(each, mentions) else each for each in mentions]


def _is_paid_off(mention: Mention, mentions: list[Mention]) -> bool:
    """In "paying 4,100 with 450 a month", the first is no payment."""
    regular = [each.size for each in mentions if each.role == "payment" and each.period]
    is_one_off = mention.role == "payment" and not mention.period
    return is_one_off and bool(regular) and mention.size > 3 * max(regular)


def _periods(
    text: str, cues: list[Cue], figures: list[Figure], amounts: list[Figure]
) -> dict[Figure, str]:
    """In "what does a 9,000 loan cost a month", the month is the answer's and not the loan's."""
    periods = _attached(text, cues, figures, amounts)
    if periods and "loan" in COMMON.names_in(text, "topic"):
        largest = max(amounts, key=lambda figure: figure.readings[0])
        if all(distance(text, cue, largest) > 0 for cue in cues):
            periods.pop(largest, None)
    return periods


def _is_bare_and_small(figure: Figure) -> bool:
    return figure.kind == Kind.AMOUNT and not figure.signs and min(figure.readings) < SMALL_NUMBER


def _as_rate(text: str, mention: Mention, role: str, cues: list[Cue]) -> Mention:
    """In "2% a month" the rate is monthly, and in "6% monthly payment?" it is not."""
    is_monthly = any(
        cue.name == "month"
        and text[mention.figure.end : cue.start].isspace()
        and count_words(text[cue.start : cue.end]) > 1
        for cue in cues
    )
    role, period = "" if role in ("interest", "free") else role, "month" if is_monthly else ""
    figure = mention.figure
    if figure.kind != Kind.RATE and (rate := read_figure(figure.text, Kind.RATE)):
        figure = replace(figure, readings=rate.readings, doubt=rate.doubt)  # 0.065 may be 6.5%.
    return replace(mention, figure=figure, kind=Kind.RATE, role=role, period=period)


def _attached(
    text: str, cues: list[Cue], figures: Sequence[Figure], eligible: Sequence[Figure]
) -> dict[Figure, str]:
    """Each cue goes to the nearer of its two neighbours, and each figure keeps its nearest cue."""
    order = [*COMMON.table("amount"), *COMMON.table("rate"), *TIMES_A_YEAR]
    best: dict[Figure, tuple[int, int, str]] = {}
    for cue in cues:
        before = [figure for figure in figures if figure.start <= cue.start][-1:]
        after = [figure for figure in figures if figure.start > cue.start][:1]
        neighbours = before + after if _follows_its_figure(text, cue) else after + before
        if cue.name in ("income", "payment") and _leads_a_rate(text, cue, after):
            continue
        if near := {f: distance(text, cue, f) for f in neighbours if f in eligible}:
            figure = min(near, key=near.__getitem__)
            rank = near[figure] + VAGUENESS.get(cue.name, 0)
            bid = rank, order.index(cue.name), cue.name
            # In "36,000 that I no longer pay into", the cue has left the figure behind.
            is_weak = cue.name == "extra" or (cue.name == "payment" and figure in before)
            if near[figure] <= (SHORT_REACH if is_weak else REACH):
                best[figure] = min(bid, best.get(figure, bid))
    return {figure: name for figure, (_, _, name) in best.items()}


def _leads_a_rate(text: str, cue: Cue, after: list[Figure]) -> bool:
    """As "earning" does in "earning 5%"."""
    return any(each.kind == Kind.RATE and text[cue.end : each.start].isspace() for each in after)


def _follows_its_figure(text: str, cue: Cue) -> bool:
    is_spaced = not re.match(f"[{UNSPACED}]", text[cue.start])
    return is_spaced and cue.name in (*TIMES_A_YEAR, "fee", "down", "saved")


def _standing(text: str, mentions: list[Mention]) -> list[Mention]:
    """Without the 5 of "6, not 5" and of "5, sorry, 6"."""
    links = COMMON.found_in(text, "link")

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
