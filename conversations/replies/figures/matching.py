"""Deciding whether a reply's figure has a source. When in doubt, it has none."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from conversations.finance.currencies import codes_for
from conversations.finance.figures import Figure, Kind, find_figures
from conversations.replies.figures import cues
from conversations.replies.figures.cues import Role
from conversations.replies.figures.mentions import SOMEBODY, Mention, mentions

ROUNDING = Decimal("0.02")
"""The most by which rounding may move a figure. So 1.5k can be 1,509.86, and 2k cannot."""
ROUNDING_OF_RATES = Decimal("0.005")
LOOSELY = Decimal("0.1")
MOST_TRIED = 20
RESULTS = Role.PAYMENT | Role.INTEREST | Role.TOTAL | Role.SAVING | Role.TIME


class Pointer(NamedTuple):
    kind: str
    id: int


@dataclass(frozen=True)
class Known:
    """A figure that a reply may draw on."""

    mention: Mention
    source: Pointer
    is_input: bool = False
    """Of a card."""
    is_of_this_turn: bool = False
    is_outdated: bool = False
    is_on_a_card: bool = False

    @property
    def card(self) -> Pointer | None:
        return self.source if self.is_on_a_card else None


class Verdict(NamedTuple):
    source: Known | None = None
    contradicts: Known | None = None


def judge(said: Mention, evidence: Sequence[Known]) -> Verdict:
    """`evidence` has the best sources first."""
    alike = [known for known in evidence if known.mention.figure.kind is said.figure.kind]
    equal = [known for known in alike if same_value(said, known.mention.figure)][:MOST_TRIED]
    outdone = _outdone(said, equal, alike)
    fitting = [
        known
        for known in equal
        if known.card not in outdone and _fits(said, known) and _stands(said, known, evidence)
    ]
    fitting = [known for known in fitting if not _is_another_case(said, known, evidence)]
    if any(known.card and known.is_of_this_turn for known in fitting):
        return Verdict(fitting[0])
    if any(known.card for known in equal) and not any(known.card for known in fitting):
        # A card knows it as something else, which a bare mention of it does not overrule.
        fitting = [known for known in fitting if _affinity(said, known.mention)]
    is_about_the_card = not any(_is_about_something_else(said, known) for known in fitting)
    result = _contradicted(said, alike) if is_about_the_card else None
    if result and not _is_another_case(said, result, evidence):
        return Verdict(contradicts=result)
    return Verdict(fitting[0] if fitting else None)


def same_value(said: Mention, known: Figure) -> bool:
    strict = said.figure.kind is Kind.RATE and not said.is_hedged
    tolerance = ROUNDING_OF_RATES if strict else ROUNDING
    if len(said.figure.readings) > 1 < len(known.readings):
        return said.figure.readings == known.readings
    # Of a source that can be read two ways, neither reading is vouched for.
    return len(known.readings) == 1 and any(
        abs(value - known.value) <= min(_step(said, value) / 2, abs(known.value) * tolerance)
        for value in said.figure.readings
    )


def _step(said: Mention, value: Decimal) -> Decimal:
    """What it was rounded to. Only after a hedge do its final zeros count as rounding."""
    zeros = Decimal(10) ** int(value.normalize().as_tuple().exponent)
    return max(said.figure.step, zeros) if said.is_hedged else said.figure.step


def same_currency(one: Figure, other: Figure) -> bool:
    """True too if either names none."""
    return not (one.signs and other.signs) or bool(codes_for([*one.signs, *other.signs]))


def _fits(said: Mention, known: Known) -> bool:
    """Whether the two can be the same thing."""
    source = known.mention
    if not same_currency(said.figure, source.figure):
        return False
    if said.role and source.role and not said.role & source.role:
        return False
    if said.period and said.period != source.period:
        is_lump_sum = source.role in cues.LUMP_SUMS if source.role else known.is_input
        if source.period or is_lump_sum:
            return False
    if known.card or _affinity(said, source) or not source.topic:
        return True
    is_named = said.figure.kind is Kind.AMOUNT and cues.NAMED_AS_YOURS.search(said.lead)
    may_be_another = said.role or (said.topic and (is_named or _is_round(said.figure)))
    is_related = said.context & source.context
    return bool(known.is_of_this_turn or is_related or not may_be_another)


def _is_round(figure: Figure) -> bool:
    """600, 20% and 18 months turn up by chance, as 1,450 does not."""
    digits = figure.readings[0].normalize().as_tuple().digits
    return len(digits) <= (1 if figure.kind is Kind.AMOUNT else 2)


def _stands(said: Mention, known: Known, evidence: Sequence[Known]) -> bool:
    """What was not the user's own present figure is a source only if the reply says as much."""
    ours, theirs = said.clause, known.mention.clause
    looks_back = bool(cues.LOOKING_BACK.search(said.lead))
    if known.is_outdated:
        return looks_back or _names_its_inputs(said, known, evidence)
    if not (ours and theirs):
        return True
    is_conditional = cues.CONDITIONAL.search(said.sentence) or cues.CONDITION.search(said.lead)
    is_asserted = not is_conditional and (
        cues.YOURS.search(said.before) or not known.is_of_this_turn
    )
    return _is_same_person(said, known.mention) and not (
        (theirs.negated and not ours.negated)
        or (theirs.past and not (ours.past or looks_back or cues.SPENT.search(said.lead)))
        or (theirs.supposed and is_asserted)
    )


def _is_same_person(said: Mention, source: Mention) -> bool:
    of_another = bool(source.clause and source.clause.of_another)
    if not said.person:
        return not of_another
    if SOMEBODY in (said.person, source.person):
        return of_another
    return said.person == source.person or (not source.person and said.person in source.after)


def _names_its_inputs(said: Mention, known: Known, evidence: Sequence[Known]) -> bool:
    """An earlier card still answers for its own inputs, as in "at 6% it is 1,798.65"."""
    if not known.card:
        return False
    inputs = [each for each in evidence if each.is_input]
    its_own = {_key(each.mention.figure) for each in inputs if each.source == known.source}
    current = {_key(each.mention.figure) for each in inputs if not each.is_outdated}
    named = {_key(figure) for figure in find_figures(said.sentence)}
    is_compared = not known.is_input or bool(named - its_own - current or len(named) > 1)
    return is_compared and bool(named & (its_own - current))


def _is_another_case(said: Mention, known: Known, evidence: Sequence[Known]) -> bool:
    """As "over 15 years it is 1,900" is, beside a card for 25."""
    if not known.card or known.is_input:
        return False
    if all(figure.kind is Kind.AMOUNT for figure in find_figures(said.before)):
        return False  # Known without reading the sentence again.
    on_card = [each.mention.figure for each in evidence if each.card == known.card]
    return any(
        earlier.figure.kind is not Kind.AMOUNT
        and cues.CONDITION.search(earlier.before)
        and not any(f.kind is earlier.figure.kind and same_value(earlier, f) for f in on_card)
        for earlier in mentions(said.before)
    )


def _key(figure: Figure) -> tuple[Kind, tuple[Decimal, ...]]:
    return figure.kind, figure.readings


def _affinity(said: Mention, source: Mention) -> int:
    """Being rent says more of a figure than a shared word does, and being a debt says less."""
    role = said.role & source.role
    return (3 if role in cues.ONE_AT_A_TIME else bool(role)) + 2 * len(said.topic & source.topic)


def _outdone(said: Mention, equal: Sequence[Known], alike: Sequence[Known]) -> set[Pointer | None]:
    """The cards on which its words suit another figure better. None stands for the user's own."""
    best: dict[Pointer | None, int] = {}
    for known in equal:
        best[known.card] = max(best.get(known.card, 0), _affinity(said, known.mention))
    return {
        other.card
        for other in alike
        if other.card in best
        and _is_current(other)
        and _affinity(said, other.mention) > best[other.card]
    }


def _is_current(known: Known) -> bool:
    clause = known.mention.clause
    return bool(known.card) or (not known.is_outdated and (not clause or clause.is_own_fact))


def _contradicted(said: Mention, alike: Sequence[Known]) -> Known | None:
    """The reply's own card, if this is given as one of its results and is none of them."""
    role = said.role
    if said.period == "month" and (Role.PAYMENT in role or not (role or said.topic)):
        role = Role.PAYMENT
    if len(role) != 1 or role not in RESULTS or said.figure.kind is Kind.RATE or _is_aside(said):
        return None
    results = [
        known
        for known in alike
        if known.card and known.is_of_this_turn and role in known.mention.role
        if said.period in ("", known.mention.period)
    ]
    if not results or any(_is_near(said, known.mention.figure) for known in results):
        return None
    return results[0]


def _is_aside(said: Mention) -> bool:
    if said.person or (said.clause and (said.clause.negated or said.clause.past)):
        return True
    nearby = f"{said.before} {cues.JOINT.split(said.after)[0]}"
    return bool(cues.BOUND.search(said.lead) or cues.ALTERNATIVE.search(nearby))


def _is_near(said: Mention, result: Figure) -> bool:
    """Too loose to be sourced, perhaps, but no reason for an alarm."""
    slack = abs(result.readings[0]) * LOOSELY if said.is_hedged else 0
    return any(
        abs(value - result.readings[0]) < max(said.figure.step, slack)
        for value in said.figure.readings
    )


def _is_about_something_else(said: Mention, known: Known) -> bool:
    """Such as the user's car payment, beside a card for a mortgage."""
    if known.card:
        return known.is_outdated or bool(said.role & known.mention.role)
    return bool(said.role & known.mention.role and said.topic & known.mention.topic)
