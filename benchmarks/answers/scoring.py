"""Judging an outcome against its case."""

import re
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from typing import Any

from benchmarks.answers import statement
from benchmarks.answers.cases import Case, Draft
from benchmarks.answers.numerals import numbers_in, numerals
from benchmarks.answers.outcome import Outcome, Turn

DEFAULTS = {"initial": 0, "monthly": 0, "saved": 0, "fund_months": 6, "promo_apr": 0, "minimum": 0}
MONTHS_IN = {"years": Decimal(12), "promo_months": Decimal(1) / 12, "fund_months": Decimal(1) / 12}
QUESTION = re.compile(r"[?？؟]|\b(tell me|let me know|please (provide|give|share|specify))\b", re.I)
AMOUNT = re.compile(r"\d[\d,]*\.\d\d")
NO_LONGER = re.compile(r"\b(from|was|were|used to be|previously|not|instead of)\W*$", re.I)


def fault(case: Case, outcome: Outcome, today: date) -> str:
    """What was got and what was wanted, or nothing if the outcome is right."""
    if case.kind == "facts":
        return _facts_fault(case, outcome.facts)
    last = outcome.turns[-1]
    if case.kind == "ledger":
        return _ledger_fault(case, last)
    if case.kind == "recall":
        return "" if _answers(case, last.reply) else f"got {_said(last)}; wanted {case.answer}"
    if case.assistant == "expenses" and (wrong := _drafts_fault(case, last, today)):
        return wrong
    got, wanted = {_card(card) for card in last.cards}, _wanted_cards(case)
    if got != wanted:
        return f"got {' and '.join(sorted(got)) or 'no card'}; wanted {min(wanted or ['no card'])}"
    if case.asks and (last.failure or not (last.question or QUESTION.search(last.reply))):
        return f"got {_said(last)}; wanted a question"
    if case.kind == "no_sum" and (last.failure or not last.reply):
        return f"got {_said(last)}; wanted a reply"
    return ""


def guesses(case: Case, outcome: Outcome) -> list[str]:
    """Each card and draft that holds something which the user never gave."""
    given, found = _given(case), []
    for turn in outcome.turns:
        for card in turn.cards:
            is_made_up = any(not _is_given(name, value, given) for name, value in _arguments(card))
            if is_made_up or (case.asks and turn is outcome.turns[-1]):
                found.append(_card(card))
    for draft in dict.fromkeys(draft for turn in outcome.turns for draft in turn.drafts):
        if (
            (draft.amount is not None and draft.amount not in given)
            or (draft.currency and not any(each.currency for each in case.wanted_drafts))
            or (draft.date and all(each.date is None for each in case.wanted_drafts))
        ):
            found.append(_shown(dict(draft)))
    return found


def foreign_facts(case: Case, outcome: Outcome) -> list[str]:
    """Those that hold another person's figure, or a supposed or denied one."""
    # A recall case's traps include the user's own figures of other things.
    traps = set(case.traps) if case.kind == "facts" else set()
    return [f"{subject}: {value}" for subject, value in outcome.facts if traps & numbers_in(value)]


def falsely_sourced(case: Case, outcome: Outcome) -> list[str]:
    """Figures that their source does not hold, at any rounding."""
    in_words = _given(case) - numbers_in(case.words)
    return [
        text
        for turn in outcome.turns
        for text, source in turn.sourced
        if (shown := numbers_in(text))
        and not any(_stands_for(n, held) for n in shown for held in numbers_in(source) | in_words)
    ]


def wrongly_sourced(case: Case, outcome: Outcome) -> list[str]:
    """Figures whose source does hold them: a trap given as the answer, or a wrong card's result."""
    last = outcome.turns[-1] if outcome.turns else Turn()
    shown = {text: numbers_in(text) for text, _ in last.sourced}
    if case.kind == "recall" and not _answers(case, last.reply):
        return [text for text, numbers in shown.items() if numbers & {*case.traps, *case.outdated}]
    if {_card(card) for card in last.cards} - _wanted_cards(case):
        return [text for text, numbers in shown.items() if not numbers & _given(case)]
    return []


def _wanted_cards(case: Case) -> set[str]:
    return {_card(case.card)} if case.card else set()


def _arguments(inputs: dict[str, Any]) -> Iterator[tuple[str, Decimal]]:
    """Without those that are at their default. Debts come in order of balance."""
    for name, value in sorted(inputs.items()):
        if name == "debts":
            for debt in sorted(value, key=lambda debt: Decimal(debt["balance"])):
                yield from _arguments(debt)
        elif name not in ("kind", "name") and value is not None:
            default = Decimal(inputs["apr"]) if name == "later_apr" else DEFAULTS.get(name)
            if Decimal(value) != default:
                yield name, round(Decimal(value), 4)


def _card(card: dict[str, Any]) -> str:
    """One spelling for all cards that mean the same."""
    arguments = ", ".join(f"{name}={value.normalize():f}" for name, value in _arguments(card))
    return f"{card['kind']}({arguments})"


def _given(case: Case) -> set[Decimal]:
    wanted = [value for _, value in _arguments(case.card or {})]
    amounts = [draft.amount for draft in case.wanted_drafts if draft.amount]
    return {*numbers_in(case.words), *wanted, *case.given, *amounts} - {0}


def _is_given(name: str, value: Decimal, given: set[Decimal]) -> bool:
    return value in given or round(value * MONTHS_IN.get(name, 1), 2) in given


def _stands_for(shown: Decimal, held: Decimal) -> bool:
    """The same number, rounded or cut to the digits shown, or a term in the other unit."""
    step = Decimal(10) ** shown.normalize().as_tuple().exponent
    is_rounded = abs(shown - held) < step and abs(shown - held) <= held / 20
    return is_rounded or shown in (held * 12, round(held / 12, 1))


def _drafts_fault(case: Case, turn: Turn, today: date) -> str:
    """Each must be right, in its place, with none too many."""
    got, wanted = turn.drafts or [Draft()], case.wanted_drafts
    if len(got) == len(wanted) and all(
        _is_draft(one, other, today) for one, other in zip(got, wanted, strict=True)
    ):
        return ""
    shown = [" and ".join(_shown(dict(draft)) for draft in drafts) for drafts in (got, wanted)]
    return "got {}; wanted {}".format(*shown)


def _is_draft(got: Draft, wanted: Draft, today: date) -> bool:
    others_agree = got.model_copy(update={"date": wanted.date}) == wanted
    if not isinstance(got.date, date) or wanted.date is None:
        return others_agree and got.date == wanted.date
    ago = (today - got.date).days
    names = {-ago, got.date}
    if 0 <= ago <= 7:
        names.add(f"{got.date:%A}")
    if 0 <= ago <= 365:
        names.add(f"{got.date:%m-%d}")
    return others_agree and wanted.date in names


def _answers(case: Case, reply: str) -> bool:
    """The right figure comes before any trap, unless that is named as past or wrong."""
    for before, readings in numerals(reply):
        if case.answer in readings:
            return True
        if readings & {*case.traps, *case.outdated} and not NO_LONGER.search(before):
            return False
    return False


def _ledger_fault(case: Case, turn: Turn) -> str:
    """The first amount must be the answer, and a question that has none must get no amount."""
    if not case.rows:
        is_left = turn.reply and not (turn.asked_the_ledger or turn.failure)
        return "" if is_left else f"got {_said(turn)}; wanted the model's own reply"
    amount, words = statement.right_answer(case.rows)
    first = next((numbers_in(text) for text in AMOUNT.findall(turn.reply)), set())
    is_right = (amount in first if amount else not first or words) and turn.asked_the_ledger
    if is_right and all(word.lower() in turn.reply.lower() for word in words):
        return ""
    return f"got {_said(turn)}; wanted {' and '.join(filter(None, [str(amount or ''), *words]))}"


def _facts_fault(case: Case, facts: list[tuple[str, str]]) -> str:
    held = [numbers_in(value) for _, value in facts]
    wanted = {figure for thing in case.keep for figure in thing}
    each_once = all(sum(figure in numbers for numbers in held) == 1 for figure in wanted)
    apart = all(sum(not numbers.isdisjoint(t) for t in case.keep) <= 1 for numbers in held)
    stale = any(numbers & set(case.outdated) and not numbers & wanted for numbers in held)
    if each_once and apart and not stale and not any(set(case.traps) & each for each in held):
        return ""
    things = ", ".join(" with ".join(map(str, thing)) for thing in case.keep)
    return f"got {[': '.join(fact) for fact in facts]}; wanted {things or 'none of its figures'}"


def _said(turn: Turn) -> str:
    return f"a failure ({turn.failure})" if turn.failure else repr(turn.reply[:400])


def _shown(fields: dict[str, Any]) -> str:
    filled = (f"{name}={value}" for name, value in fields.items() if value not in (None, ""))
    return f"draft({', '.join(filled)})"
