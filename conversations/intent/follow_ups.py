"""The last sum again, with the figures that a later message supplies or changes."""

from dataclasses import replace

from conversations.finance.figures import Kind
from conversations.intent import debts
from conversations.intent.filling import Filling, Given
from conversations.intent.mentions import Mention
from conversations.intent.recipes import ASIDES, PAYOFF
from conversations.intent.words import Words


def amended(last: Filling, words: Words) -> Filling | None:
    if not words.mentions or not (last.question or _goes_on(last, words)) or words.wants_talk:
        return None
    filling = last.copy()
    if last.recipe == PAYOFF and _adds_debts(filling, words):
        return filling
    left = filling.amend(words.mentions)
    if not last.question and "change" in words.tone and filling.given == last.given:
        _swap_bare_number(filling, [each for each in left if each.is_small_number])
    if any(each.role not in ASIDES and not each.is_small_number for each in left):
        return None
    return (
        filling
        if filling.arguments() != last.arguments() or filling.question != last.question
        else None
    )


def alternative(chosen: Filling, words: Words) -> Filling | None:
    """The second card of "15 or 30 years"."""
    if chosen.question or "versus" not in words.tone or len(chosen.debts) > 1:
        return None
    taken = {given.wrote for given in chosen.given.values()}
    others = [each for each in words.figures if Given.of(each).wrote not in taken]
    other = chosen.copy()
    is_used = others and not other.amend(others)
    return other if is_used and other.arguments() != chosen.arguments() else None


def _goes_on(last: Filling, words: Words) -> bool:
    topics = words.topics - {"income"}
    if topics and not topics.intersection(last.recipe.topics):
        return False
    # "The fund already has 7,500" needs no "what if".
    own_roles = {slot.roles[0] for slot in last.slots} - {"", "payment", "debt"}
    names_a_field = all(each.role in own_roles for each in words.mentions)
    return bool(
        words.is_terse or words.asks or words.tone & {"change", "sum", "also"} or names_a_field
    )


def _swap_bare_number(filling: Filling, numbers: list[Mention]) -> None:
    """The 20 of "and with 20 instead" replaces the rate or the term, whichever is closer."""
    shown = {
        slot: filling.given[slot.name].value / slot.months_per_unit
        for slot in filling.slots
        if slot.kind != Kind.AMOUNT and slot.name in filling.given
    }
    new = [each for each in numbers if each.size not in shown.values()]
    old = next((each for each in numbers if each not in new), None)
    if len(new) == 1 and shown:
        slot = min(shown, key=lambda slot: abs(shown[slot] - (old or new[0]).size))
        filling.given[slot.name] = replace(
            Given.of(new[0]), value=new[0].size * slot.months_per_unit
        )


def _adds_debts(filling: Filling, words: Words) -> bool:
    told = [d for d in debts.debts_in(words.mentions) if {"balance", "apr"} <= d.given.keys()]
    is_first = "debts.0.balance" not in filling.given
    if not told or not ("also" in words.tone or (is_first and len(told) > 1)):
        return False
    if is_first:
        filling.debts.clear()
    more = debts.several_in(words.mentions) or debts.as_payoff(told)
    for name, given in more.given.items():
        if name.startswith("debts."):
            _, row, field = name.split(".")
            filling.given[f"debts.{int(row) + len(filling.debts)}.{field}"] = given
        elif is_first:
            filling.given[name] = given
    filling.debts += more.debts
    return True
