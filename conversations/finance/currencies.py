"""The signs, codes and names of currencies."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import cache

import iso4217

from conversations.finance.reading import cldr
from conversations.finance.spelling import (
    EDGE,
    Hit,
    Text,
    Unclear,
    Words,
    fold,
    listed,
    table,
    tidy,
)

DECIMALS = {c.code: c.exponent for c in iso4217.Currency if c.exponent is not None}
DOLLARS = "USD CAD AUD NZD SGD HKD TWD MXN ARS CLP COP"
# What people say, which CLDR's formal names and symbols leave out.
SPOKEN = {
    DOLLARS: "$ dollar dollars buck bucks dólar dólares dollaro dollari доллар доллара долларов "
    "डॉलर ドル 달러",
    "USD": "US$ $US $_US U$S 美元 美金",
    "CAD": "C$ $CA $_CA",
    "AUD": "AU$",
    "SGD": "S$",
    "HKD": "港币 港元",
    "BRL": "real reais",
    "EUR": "€ euro euros евро",
    "GBP": "£ pound pounds quid sterling libra libras Pfund sterline",
    "CNY JPY": "¥",
    "CNY TWD HKD": "元",
    "CNY": "CN¥ RMB yuan kuai 块 块钱 塊 元整 人民币 元人民币 юаней",
    "JPY": "JP¥ yen 円 日元 엔",
    "INR": "₹ Rs ₨ rupee rupees रु रुपया रुपए रुपये",
    "KRW": "₩ won 원",
    "CHF": "Fr SFr franc francs Franken franchi",
    "RUB": "₽ р руб рубль рубля рублей ruble rubles rouble roubles",
    "MXN ARS CLP COP PHP": "peso pesos",
    "SEK NOK DKK ISK": "kr krona kronor krone kroner",
    "PLN": "zł złoty zloty złotych",
    "CZK": "Kč",
    "HUF": "Ft forint",
    "RON": "lei",
    "TRY": "₺ TL lira",
    "UAH": "₴ грн",
    "ILS": "₪ NIS shekel shekels",
    "ZAR": "R rand",
    "THB": "฿ baht",
    "IDR": "Rp rupiah",
    "MYR": "RM ringgit",
    "VND": "₫ đ dong đồng",
    "PHP": "₱",
    "PEN": "S/ soles",
    "BDT": "৳ Tk taka",
    "KZT": "₸ tenge",
    "NGN": "₦ naira",
    "AED MAD": "dirham dirhams",
}
SIGNS = {sign.upper(): codes.split() for sign, codes in table(SPOKEN).items()}
# These mean the first of their currencies, unless another is named.
USUALLY_CLEAR = {fold(sign) for sign in [*listed(SPOKEN[DOLLARS]), "元"]}
# Besides symbols and codes, only these stand before a number.
LEADING = {"rs", "fr", "sfr", "kr", "rmb", "rp", "rm", "r", "s/", "tk", "रु", "人民币"}
# Unless in capitals, these are ordinary words, as are the codes of the less used currencies.
ORDINARY = {"real", "r", "try", "cop", "rub"} | {
    code.lower() for code in DECIMALS if code not in cldr.NAMED_CURRENCIES
}
ONLY_BESIDE_A_NUMBER = set(
    listed("r fr ft rm rp rs tk tl lei s/ đ р real won rand buck dong 元 块 塊 원 엔")
)
DECIMAL_COMMA = set(listed("EUR BRL RUB UAH PLN CZK HUF RON SEK NOK DKK ISK TRY IDR VND"))
WORD_START = re.compile(rf"{EDGE}\S")


def currency_of(signs: Sequence[str], known: str = "") -> str:
    """The ISO 4217 code that signs such as $, RMB or eur stand for. `known` settles a doubt."""
    if not signs and not known:
        raise Unclear("The currency is missing. Name it, such as USD, EUR or CNY.")
    signs = [tidy(sign).upper() for sign in signs or [known]]
    if not (codes := codes_for(signs)):
        named = " ".join(signs)[:48]
        raise Unclear(f"“{named}” is not one currency. Write a code such as USD, EUR or CNY.")
    if known in codes:
        return known
    if len(codes) > 1 and not USUALLY_CLEAR.issuperset(map(fold, signs)):
        raise Unclear(f"{signs[0]} can mean {' or '.join(codes)}. Say which.")
    return codes[0]


def codes_for(signs: Sequence[str]) -> list[str]:
    """The currencies that all of the signs can mean."""
    meanings = [_signs().meanings.get(fold(sign).removesuffix("."), []) for sign in signs]
    return [code for first in meanings[:1] for code in first if all(code in m for m in meanings)]


def find_currencies(text: str) -> list[Hit[list[str]]]:
    """The currencies that running text names apart from any number, as in "it was in euros"."""
    running, hits, place = Text.running(text), [], 0
    while word := WORD_START.search(running.folded, place):
        hit = sign_after(running, word.start())
        if hit and _stands_apart(running.folded, hit):
            hits.append(hit)
        place = hit.end if hit else word.end()
    return hits


def sign_before(text: Text, place: int) -> Hit[list[str]] | None:
    folded = text.folded
    if hit := _signs().before(folded, place):
        sign = folded[hit.start : hit.end]
        can_lead = sign in LEADING or sign.upper() in DECIMALS or any(map(_is_symbol, sign))
        return hit if text.alone or (can_lead and not _is_ordinary(text, hit)) else None
    # The point of Rs.500 closes the abbreviation.
    point = folded.rfind(".", max(place - 2, 0), place)
    hit = _signs().before(folded, point) if point > 0 else None
    return hit if hit and folded[hit.start : place].rstrip(". ") in LEADING else None


def sign_after(text: Text, place: int) -> Hit[list[str]] | None:
    hit = _signs().after(text.folded, place)
    return hit if hit and (text.alone or not _is_ordinary(text, hit)) else None


def _is_ordinary(text: Text, hit: Hit[list[str]]) -> bool:
    sign = text.written[hit.start : hit.end]
    return sign.lower() in ORDINARY and not sign.isupper()


def _stands_apart(text: str, hit: Hit[list[str]]) -> bool:
    before, after = text[max(hit.start - 2, 0) : hit.start], text[hit.end : hit.end + 2]
    is_beside_digits = re.search(r"\d ?$", before) or re.match(r" ?\d", after)
    return not is_beside_digits and text[hit.start : hit.end] not in ONLY_BESIDE_A_NUMBER


def _is_symbol(character: str) -> bool:
    return unicodedata.category(character) == "Sc"


@cache
def _signs() -> Words[list[str]]:
    named = defaultdict(set)
    for name, code in cldr.words("currencies"):
        named[fold(name)].add(code)
    formal = {name: sorted(codes) for name, codes in named.items()}
    spoken = {fold(sign): codes for sign, codes in SIGNS.items()}
    return Words(formal | spoken | {code: [code] for code in DECIMALS})
