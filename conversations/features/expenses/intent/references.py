"""Which of the open drafts some words point at."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from conversations.finance.figures import Figure, find_figures
from conversations.intent.cues import WORD, folded
from conversations.intent.words import Words

from ..models import Claim
from .amounts import amounts_paid
from .cues import CUES, says
from .expense import category_in, things_in

BEFORE_AN_OLD_AMOUNT = re.compile(r"\b(the|change|from) $", re.IGNORECASE)
AFTER_AN_ORDINAL = re.compile(r"\s*($|one\b|was\b|is\b|should\b|to\b|[,.])", re.IGNORECASE)
SUBJECT = re.compile(r"(.*?)\b(?:was|were|is|should|came to|cost)\b", re.IGNORECASE | re.DOTALL)


@dataclass(frozen=True)
class Draft:
    claim: Claim
    lacks: frozenset[str] = frozenset()
    """The fields that are missing, or objected to."""
    is_in_focus: bool = False
    """It is among those last spoken of."""

    @property
    def name(self) -> str:
        return f"{self.claim.purpose} {self.claim.merchant} {self.claim.rate}"

    @property
    def prices(self) -> set[Decimal]:
        amount = self.claim.amount
        return {amount, amount / (self.claim.quantity or 1)} if amount else set()


@dataclass(frozen=True)
class Reference:
    drafts: list[Draft]
    rest: str
    """The words, without a place or an old amount that would be read as something new."""
    is_pointed: bool = False
    """By its place or its amount, which no new expense is."""


def reference_in(text: str, drafts: Sequence[Draft]) -> Reference:
    named = _named(text, drafts)
    among = named or ([] if things_in(text) else list(drafts))
    for figure in find_figures(text):
        priced = [draft for draft in among if draft.prices.intersection(figure.readings)]
        if priced and BEFORE_AN_OLD_AMOUNT.search(text[: figure.start]):
            return Reference(priced, text[: figure.start] + text[figure.end :], is_pointed=True)
        if priced and _is_taken_back(figure, text):
            return Reference(priced, text, is_pointed=True)
    starts = {thing.start for thing in things_in(text)}
    for cue in CUES.found_in(text, "ordinal"):
        is_a_place = cue.end + 1 in starts or AFTER_AN_ORDINAL.match(text, cue.end)
        is_definite = text[: cue.start].lower().endswith("the ") or not cue.start
        if is_a_place and is_definite and -len(among) <= (place := int(cue.name)) < len(among):
            return Reference([among[place]], text[: cue.start] + text[cue.end :], is_pointed=True)
    return Reference(named, text)


def _is_taken_back(figure: Figure, text: str) -> bool:
    """As the 33 of "38, not 33" is."""
    paid = amounts_paid(Words(text))
    return bool(paid) and says(text, "mistake") and figure.text not in [each.text for each in paid]


def _named(text: str, drafts: Sequence[Draft]) -> list[Draft]:
    """Those with most of its words, or else those of its category that say no more than that."""
    subject = found[1] if (found := SUBJECT.match(text)) else text
    if not (said := _terms(subject)):
        return []
    things = {term for cue in things_in(subject) for term in _terms(subject[cue.start : cue.end])}
    category = category_in(subject) if things else ""

    def fit(draft: Draft) -> int:
        common = said & _terms(draft.name)
        # "The hotel" is not the "taxi to the hotel".
        is_it = not things or (common & things and draft.claim.category in ("", category))
        return len(common) if is_it else 0

    if best := max(map(fit, drafts), default=0):
        return [draft for draft in drafts if fit(draft) == best]
    is_general = bool({category, category.removesuffix("s")} & things)
    return [
        draft
        for draft in drafts
        if category
        and draft.claim.category == category
        and (is_general or not things_in(draft.claim.purpose))
    ]


def _terms(text: str) -> set[str]:
    """The words that tell one expense from another."""
    alike = {cue.name for cue in CUES.found_in(text, "alike")}
    for cue in CUES.found_in(text, "filler", "joining", "ordinal"):
        text = text[: cue.start] + " " * (cue.end - cue.start) + text[cue.end :]
    return alike | {word.removesuffix("s") for word in WORD.findall(folded(text))}
