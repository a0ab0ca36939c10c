"""A row's payee and category, before any rule of the user's."""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from conversations.text import one_line

from ..categories import Category, Odds
from ..models import Transaction
from .names import tidy_name
from .vocabulary import Brand, Words, vocabulary, words_of

UNKNOWN = "Unknown"
CARDS = {"card", "visa", "mastercard"}
GLUED_NUMBER = re.compile(r"(?<=[^\W\d_]{4})(?=[#\d]\d\d+\b)")
REFERENCE = re.compile(r"\b[a-z]*\d[a-z]*\d\w*", re.ASCII | re.IGNORECASE)
# A brand after these is only where the fee was charged or the cash was drawn.
OVER_BRANDS = {Category.FEES, Category.CASH}
MAY_BE_TRANSFERS = {Category.OTHER, Category.DEBT, Category.SAVINGS, Category.INCOME}


class Guess(NamedTuple):
    payee: str
    category: str
    transfer_odds: Odds


class Wording(NamedTuple):
    """What a description says, whichever way the money went."""

    payee: str
    category: str
    is_brand: bool
    cues: tuple[str, ...]

    def guess(self, mills: int, *, is_card: bool, was_paid: bool) -> Guess:
        """`was_paid` says whether the user has also paid this payee."""
        category = self._money_in(is_card, was_paid) if mills > 0 else self._money_out()
        return Guess(self.payee, category, self._odds(category))

    def _money_out(self) -> str:
        return Category.TRANSFER if "own_account" in self.cues else self.category

    def _money_in(self, is_card: bool, was_paid: bool) -> str:
        if "own_account" in self.cues or "card_paid" in self.cues:
            return Category.TRANSFER
        if "income" in self.cues:
            return Category.INCOME
        if "refund" in self.cues:
            return self.category
        if self.category in MAY_BE_TRANSFERS:
            if is_card and was_paid and "payment" not in self.cues:
                return self.category
            is_own = is_card or self.category == Category.SAVINGS
            return Category.TRANSFER if is_own else Category.INCOME
        return self.category if self.is_brand or was_paid or is_card else Category.INCOME

    def _odds(self, category: str) -> Odds:
        if category == Category.TRANSFER:
            return Odds.LIKELY
        if category not in MAY_BE_TRANSFERS or "income" in self.cues or "refund" in self.cues:
            return Odds.NONE
        is_likely = "transfer" in self.cues or category == Category.DEBT
        return Odds.LIKELY if is_likely else Odds.POSSIBLE


def wordings_of(descriptions: Iterable[str]) -> dict[str, Wording]:
    """Those that differ only in their numbers are read once."""
    read = cache(_wording)
    return {description: read(_blank_numbers(description)) for description in set(descriptions)}


def _blank_numbers(description: str) -> str:
    return REFERENCE.sub("00", GLUED_NUMBER.sub(" ", description[: Transaction.DESCRIPTION_LENGTH]))


def _wording(description: str) -> Wording:
    known, words = vocabulary(), words_of(description)
    found = set(known.cue_phrases.within(words))
    cues = tuple(name for name, phrases in known.cues.items() if found & phrases)
    if brand := _clear_brand(words):
        return Wording(brand.name, brand.category, True, cues)
    if not _category(words) and (bill := _card_bill(words, cues)):
        return Wording(bill, Category.DEBT, False, cues)
    name = one_line(tidy_name(description), Transaction.MERCHANT_LENGTH) or UNKNOWN
    named = words_of(name)
    category = _category(named) or _category(words) or Category.OTHER
    if brand := _ambiguous_brand(named, category):
        return Wording(brand.name, brand.category, True, cues)
    return Wording(name, category, False, cues)


def _card_bill(words: Words, cues: tuple[str, ...]) -> str:
    """The name for paying off a card, which differs from paying with one in naming no shop."""
    known = vocabulary()
    named = [word for word in words if not (word.isdecimal() or word in known.card_bill_words)]
    is_a_bill = "card_paid" in cues or ("payment" in cues and not CARDS.isdisjoint(words))
    if not (is_a_bill and known.card_issuers.issuperset(named)):
        return ""
    issuer = named[0] if named else ""
    return f"{issuer} {'' if issuer.endswith('card') else 'card '}payment".strip().title()


def _category(words: Words) -> str | None:
    known = vocabulary()
    found = known.goods_phrases.within(tuple(map(_last_part, words)))
    best = min(found, key=lambda p: (-len(p), known.ranks[known.goods[p]]), default=())
    return known.goods.get(best)


def _last_part(word: str) -> str:
    """Of a compound, as "miete" is of "kaltmiete"."""
    endings = vocabulary().compounds
    return next(filter(word.endswith, endings)) if word.endswith(endings) else word


def _clear_brand(words: Words) -> Brand | None:
    known = vocabulary()
    for phrase in known.brand_phrases.within(words):
        if not (brand := known.brands[phrase]).is_ambiguous:
            start = words.index(phrase[0])
            if _category(words[:start]) in OVER_BRANDS:
                return None
            return _with_sideline(brand, words[start + len(phrase) :][:1])
    return None


def _with_sideline(brand: Brand, after: Words) -> Brand:
    category = vocabulary().sidelines.get(after)
    if not category or brand.category != Category.GROCERIES:
        return brand
    return brand._replace(name=f"{brand.name} {after[0].title()}", category=category)


def _ambiguous_brand(name: Words, category: str) -> Brand | None:
    """It starts the name, and the rest agrees or is one word, such as a branch."""
    known = vocabulary()
    if not name or not (brand := known.brands.get(known.brand_phrases.at(name, 0))):
        return None
    says_little = len(name) <= 2 and category in {Category.OTHER, Category.SHOPPING}
    return brand if says_little or category == brand.category else None
