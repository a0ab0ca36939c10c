"""Deciding whether what was told is news, or the new value of something known."""

from collections.abc import Collection, Mapping
from decimal import Decimal
from itertools import count

from conversations.finance.figures import Kind, find_figures
from conversations.memory.reading.figures import Told
from conversations.memory.reading.languages import Language, language_of
from conversations.memory.reading.subjects import filed_under, thing_of, topic


def numbers(text: str, kind: Kind | None = None) -> set[Decimal]:
    return {n for each in find_figures(text) if kind in (None, each.kind) for n in each.readings}


def subject_for(
    told: Told,
    known: Mapping[str, str],
    *,
    latest: Collection[str] = (),
    withdrawn: Collection[Decimal] = (),
) -> str | None:
    """None if there is no telling. `latest` holds the subjects of the message before."""
    if not told.subject:
        named = [s for s in known if withdrawn and not numbers(known[s]).isdisjoint(withdrawn)]
        return _only(named or (latest if told.corrects or not told.amount else []))
    subject = filed_under(told.subject, known)
    thing = thing_of(subject)
    alike = [other for other in known if thing.may_be(thing_of(other))]
    is_bare = not (told.another or thing.words)
    for other in alike:
        is_quoted = numbers(known[other], Kind.AMOUNT) & {*withdrawn, *numbers(told.amount)}
        if is_quoted and (is_bare or other == subject):
            return other
    if subject in known:
        return numbered(subject, known) if _is_a_second(told, subject, known[subject]) else subject
    is_vague = is_bare and thing.topic and thing.topic.several
    meant = _only(alike) if told.corrects or told.ended or is_vague else None
    if meant and not _is_a_second(told, meant, known[meant]):
        return meant
    return None if told.ended or told.if_known else subject


def is_a_remark(told: Told, known: Mapping[str, str]) -> bool:
    """That the rent is "too high" must not take the place of its figure."""
    value = known.get(filed_under(told.subject, known), "")
    has_figure = told.ended or told.rate or numbers(told.amount)
    return bool(not has_figure and numbers(value) and thing_of(told.subject).topic)


def value_of(told: Told, language: Language) -> str:
    if told.amount and told.rate:
        return f"{told.amount} {language.first('at')} {told.rate}"
    return told.amount or told.rate


def rate_subject(subject: str, language: Language) -> str:
    return language.joined(subject, topic("rate").name(language))


def parts_of(value: str) -> Told:
    """A stored value as a balance and a rate, if it is just those."""
    figures = find_figures(value)
    if [figure.kind for figure in figures] != [Kind.AMOUNT, Kind.RATE]:
        return Told("")
    return Told("", figures[0].text, value[figures[1].start :])


def _is_a_second(told: Told, subject: str, value: str) -> bool:
    """Another debt of the same name: it is called so, or it differs in both balance and rate."""
    thing = thing_of(subject)
    if told.another or told.corrects or told.ended:
        return told.another
    if not (thing.topic and thing.topic.several and told.amount):
        return False
    is_new = language_of(told.quote)["indefinite"].search(told.quote)
    rates = numbers(told.rate), numbers(value, Kind.RATE)
    if all(rates):
        return rates[0] != rates[1] and bool(is_new or not thing_of(told.subject).words)
    return bool(is_new)


def numbered(subject: str, known: Collection[str]) -> str:
    return next(name for n in count(2) if (name := f"{subject} #{n}") not in known)


def _only(subjects: Collection[str]) -> str | None:
    return next(iter(subjects)) if len(subjects) == 1 else None
