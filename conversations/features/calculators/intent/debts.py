"""Telling debts apart, in one message and across all that is remembered."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from conversations.finance.figures import Kind
from conversations.intent.cues import COMMON
from conversations.intent.mentions import Mention

from ..kinds.payoff import MAX_DEBTS
from .filling import Filling, Given
from .recipes import APR, BALANCE, CUES, PAYMENT, PAYOFF


@dataclass
class Debt:
    kind: str
    name: str
    given: dict[str, Given] = field(default_factory=dict)
    """By `Slot.of_debt`."""

    def is_same(self, other: "Debt") -> bool:
        mine, theirs = self.given.get("balance"), other.given.get("balance")
        if mine and theirs:
            return mine.value == theirs.value or _plain(self.name) == _plain(other.name)
        return self.kind == other.kind or not (self.kind and other.kind)


def _plain(name: str) -> str:
    """A credit card is the card, and a car loan the car."""
    return name.lower().removeprefix("credit ").removesuffix(" loan")


def several_in(mentions: list[Mention]) -> Filling | None:
    """The payoff of a message that lists more than one debt."""
    debts, payments = _listed(mentions)
    if len(debts) < 2:
        return None
    filling = as_payoff(debts)
    if payments and len(payments) != len(debts):
        filling.given[PAYMENT.name] = Given.of(max(payments, key=lambda each: each.size))
    return filling


def as_payoff(debts: list[Debt]) -> Filling:
    debts = debts[: MAX_DEBTS + 1]  # One too many is refused by the calculator, which says so.
    filling = Filling(PAYOFF, debts=[debt.name for debt in debts])
    for n, debt in enumerate(debts):
        for slot in PAYOFF.slots:
            if slot != PAYMENT and slot.of_debt in debt.given:
                filling.given[f"debts.{n}.{slot.name}"] = debt.given[slot.of_debt]
    if all("payment" in debt.given for debt in debts):
        filling.given[PAYMENT.name] = Given.sum_of([debt.given["payment"] for debt in debts])
    return filling


def debts_in(mentions: list[Mention]) -> list[Debt]:
    debts, payments = _listed(mentions)
    if len(debts) > 1 and payments and len(payments) != len(debts):
        return debts  # What goes to all of them is no one debt's payment.
    return debts or ([_debt(mentions)] if mentions else [])


def known(question: str, newest_first: Iterable[Debt]) -> list[Debt]:
    """The debts that a question is about."""
    debts: list[Debt] = []
    for debt in newest_first:
        if same := next((each for each in debts if each.is_same(debt)), None):
            same.given = debt.given | same.given
            same.kind, same.name = same.kind or debt.kind, same.name or debt.name
        else:
            debts.append(debt)
    named = COMMON.found_in(question, "debt")
    if not named:
        return [debt for debt in debts if debt.kind != "mortgage"] or debts
    names = {_plain(question[cue.start : cue.end]) for cue in named}
    kinds = {cue.name for cue in named}
    alike = [debt for debt in debts if debt.kind in kinds] or [d for d in debts if not d.kind]
    by_name = [debt for debt in alike if _plain(debt.name) in names]
    return by_name if len(by_name) == len(names) else alike


def on_card(card: Filling) -> list[Debt]:
    given = {
        s.of_debt: card.given[s.name] for s in card.slots if s.of_debt and s.name in card.given
    }
    return [Debt("", card.debts[0], given)] if given and len(card.debts) == 1 else []


def told(sources: Iterable[tuple[str, list[Mention], bool]]) -> Iterator[Debt]:
    for text, mentions, remembered in sources:
        topics = COMMON.names_in(text, "topic")
        goes_on = not topics and "same_thing" in COMMON.names_in(text, "tone")
        if goes_on or topics & {"debt", "loan"} or "debt_payoff" in CUES.names_in(text, "asks"):
            for debt in debts_in(mentions):
                debt.given = {k: replace(v, remembered=remembered) for k, v in debt.given.items()}
                if debt.given:
                    yield debt


def _listed(mentions: list[Mention]) -> tuple[list[Debt], list[Mention]]:
    """Each balance with the figures that go with it, and every payment."""
    balances = [each for each in mentions if BALANCE.takes(each) and not each.is_small_number]
    payments = [each for each in mentions if each.role == "payment"]
    rates = [each for each in mentions if APR.takes(each)]
    if not payments and len(balances) > max(len(rates), 1):
        payments = [min(balances, key=lambda each: each.size)]
        balances.remove(payments[0])
    groups = [[balance] for balance in balances]
    minimums = [each for each in mentions if each.role == "minimum"]
    terms = [each for each in mentions if each.kind == Kind.TERM]
    for alike in (rates, minimums, terms, payments):
        if len(alike) == len(groups):
            for group, mention in zip(groups, alike, strict=True):
                group.append(mention)
        elif groups and alike is not payments:
            for mention in alike:
                before = [g for g in groups if g[0].figure.start < mention.figure.start]
                (before or groups[:1])[-1].append(mention)
    return [_debt(group) for group in groups], payments


def _debt(mentions: list[Mention]) -> Debt:
    debt = Debt(mentions[0].debt, mentions[0].debt_name)
    for mention in mentions:
        slots = (slot for slot in PAYOFF.slots if slot.takes(mention))
        name = "term" if mention.kind == Kind.TERM else next((s.of_debt for s in slots), None)
        if name and not mention.is_small_number:
            is_second_amount = name == "balance" and name in debt.given
            debt.given.setdefault("payment" if is_second_amount else name, Given.of(mention))
    return debt
