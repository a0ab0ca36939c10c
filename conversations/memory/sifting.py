"""Leaving out the recalled passages whose figures would mislead.

A small model answers with whichever figure is nearest, whatever the words and dates around it.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from operator import itemgetter

from conversations.finance.figures import Kind, find_figures
from conversations.memory.notes import Excerpt, Fact
from conversations.memory.reading.clauses import clauses
from conversations.memory.reading.figures import Reading, Told
from conversations.memory.reading.filing import numbers, subject_for
from conversations.memory.reading.languages import language_of
from conversations.memory.reading.phrases import VERBS, Phrase
from conversations.memory.reading.subjects import Thing, thing_of

LONGEST_LOOK_UP = 200
SAID = re.compile(r"\b(I|we|you) (say|said|tell|told|mention\w*|discuss\w*|talk\w*)\b", re.I)


def sifted(excerpts: Sequence[Excerpt], question: str, facts: Sequence[Fact]) -> list[Excerpt]:
    held = {excerpt: numbers(excerpt.text) for excerpt in excerpts}
    if not any(held.values()) or language_of(question)["earlier"].search(question):
        return list(excerpts)
    current = {number for fact in facts for number in numbers(fact.value)}
    replaced = _replaced((each for each in excerpts if held[each]), facts) - current
    looks_up = is_a_look_up(question)
    wants_own = looks_up and not any(c.of_another or c.supposed for c in clauses(question))

    def misleads(excerpt: Excerpt) -> bool:
        if excerpt.role != "user":
            return looks_up or not replaced.isdisjoint(held[excerpt])
        own = _own_numbers(excerpt.text)
        is_stale = own & replaced and own <= replaced | current
        return bool(is_stale or (wants_own and held[excerpt] and not own))

    return [excerpt for excerpt in excerpts if not misleads(excerpt)]


def is_a_look_up(question: str) -> bool:
    """It may well ask for a figure that the user once gave."""
    if len(question) > LONGEST_LOOK_UP:
        return False
    asked = Phrase(question, 0, [], language_of(question))
    is_about_money = asked.mentions or asked.has(*VERBS, "how_much")
    is_personal = asked.has("own", "relatives") and not asked.has("advice")
    return bool(is_about_money) and is_personal and not find_figures(question)


def looks_back(question: str) -> bool:
    """It speaks of an earlier time, or of what was said."""
    return bool(language_of(question)["earlier"].search(question) or SAID.search(question))


def only_tells(message: str) -> bool:
    """It gives figures of the user's own, and asks for nothing."""
    said = clauses(message)
    return all(c.is_own_fact and numbers(c.text) for c in said) and bool(Reading(message).told)


def _own_numbers(text: str) -> set[Decimal]:
    own = [c for c in clauses(text) if not (c.of_another or c.supposed or c.negated)]
    return {number for clause in own for number in numbers(clause.text)}


def told_in_order(
    excerpts: Iterable[Excerpt], facts: Sequence[Fact]
) -> Iterator[tuple[date, str, Told]]:
    """Each with its day and subject. The passages are read, since imported ones have no facts."""
    said = [(each.day, Reading(each.text).told) for each in sorted(excerpts) if each.role == "user"]
    said += [(fact.day, [Told(fact.subject, fact.value)]) for fact in reversed(facts)]
    known: dict[str, str] = {}
    for day, of_a_day in sorted(said, key=itemgetter(0)):
        for told in of_a_day:
            if told.subject and (subject := subject_for(told, known)):
                known[subject] = f"{told.amount}; {told.rate}"
                yield day, subject, told


def _replaced(excerpts: Iterable[Excerpt], facts: Sequence[Fact]) -> set[Decimal]:
    """By a later passage or fact."""
    values: dict[tuple[Thing, Kind], set[Decimal]] = {}
    replaced: set[Decimal] = set()
    for _, subject, told in told_in_order(excerpts, facts):
        value, thing = f"{told.amount}; {told.rate}", thing_of(subject)
        thing = replace(thing, aspect="") if thing.aspect == "rate" else thing
        for kind in Kind.AMOUNT, Kind.RATE:
            if (now := numbers(value, kind)) or not numbers(value):
                replaced = (replaced | values.get((thing, kind), set())) - now
                values[thing, kind] = now
    return replaced
