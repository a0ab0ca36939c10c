"""Which of the user's figures were taken back by something that they said later."""

from collections.abc import Sequence
from dataclasses import replace

from conversations.replies.figures import cues
from conversations.replies.figures.matching import Known
from conversations.replies.figures.mentions import Mention


def with_corrections(said: Sequence[Known]) -> list[Known]:
    """`said` is in the order in which it was said."""
    outdated: set[int] = set()
    for now, later in enumerate(said):
        new = later.mention
        earlier = {
            then: known.mention
            for then, known in enumerate(said[:now])
            if known.mention.figure.kind is new.figure.kind and _is_own(known.mention)
        }
        others = {
            then: old for then, old in earlier.items() if old.figure.readings != new.figure.readings
        }
        if new.clause and (new.clause.negated or new.clause.past) and not new.clause.of_another:
            outdated |= earlier.keys() - others.keys()
        elif _is_own(new) and not (new.clause and new.clause.supposed):
            is_correction = bool(
                cues.CORRECTION.search(new.before + cues.JOINT.split(new.after)[0])
            )
            replaced = {
                then
                for then, old in others.items()
                if (is_correction or said[then].source != later.source)
                and _is_same_thing(old, new, is_correction)
            }
            if is_correction and others and not (replaced or new.topic):
                replaced = {_likeliest(new, others, said)}
            outdated |= replaced
    return [
        replace(known, is_outdated=True) if then in outdated else known
        for then, known in enumerate(said)
    ]


def _is_own(mention: Mention) -> bool:
    clause = mention.clause
    return not (clause and (clause.of_another or clause.negated or clause.past))


def _is_same_thing(old: Mention, new: Mention, is_correction: bool) -> bool:
    if old.period and new.period and old.period != new.period:
        return False
    if old.role and new.role and not old.role & new.role:
        return False
    if cues.ADDITION.search(new.before):
        return False
    if old.role & new.role in cues.ONE_AT_A_TIME or (new.topic and old.topic == new.topic):
        return True
    is_part = new.topic <= old.topic or old.topic <= new.topic
    if old.role == new.role and new.role in cues.BALANCES:
        return is_part and (is_correction or not new.topic)
    return is_correction and is_part and bool(old.topic and new.topic)


def _likeliest(new: Mention, others: dict[int, Mention], said: Sequence[Known]) -> int:
    """What a bare "sorry, 1,500" corrects: the nearest value in the last statement that had one."""
    latest = said[max(others)].source
    return min(
        (then for then in others if said[then].source == latest),
        key=lambda then: abs(others[then].figure.readings[0] - new.figure.readings[0]),
    )
