"""Amounts and currencies as people write them. What could be read two ways is never guessed."""

import re
import unicodedata
from decimal import Decimal
from typing import NamedTuple

import iso4217

LONGEST = 48
DECIMALS = {c.code: c.exponent for c in iso4217.Currency if c.exponent is not None}
MULTIPLIERS = {"k": 10**3, "千": 10**3, "万": 10**4, "萬": 10**4, "m": 10**6, "亿": 10**8}
DOLLARS = "USD CAD AUD NZD SGD HKD TWD MXN ARS CLP COP"
SIGNS = {
    sign: codes.split()
    for signs, codes in {
        "$ DOLLAR DOLLARS": DOLLARS,
        "US$ 美元": "USD",
        "C$ CA$": "CAD",
        "A$ AU$": "AUD",
        "NZ$": "NZD",
        "S$": "SGD",
        "HK$ 港币 港元": "HKD",
        "NT$": "TWD",
        "R$": "BRL",
        "€ EURO EUROS 欧元": "EUR",
        "£ POUND POUNDS 英镑": "GBP",
        "¥": "CNY JPY",
        "元": "CNY TWD HKD",
        "RMB YUAN CN¥ 块 块钱 人民币 元人民币": "CNY",
        "YEN JP¥ 円 日元": "JPY",
        "₹ RS RUPEE RUPEES": "INR",
        "₩ WON 원": "KRW",
        "KR": "SEK NOK DKK ISK",
    }.items()
    for sign in signs.split()
}
# These mean the first of their currencies, unless another is named.
USUALLY_CLEAR = {"$", "DOLLAR", "DOLLARS", "元"}

WRITTEN = re.compile(
    r"(?P<before>[^\d.,]*)(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?) ?"
    r"(?P<multiplier>[km](?![a-z])|[千万萬亿]|)(?P<after>\D*)",
    re.IGNORECASE,
)
GROUPED = re.compile(
    r"(?P<whole>[1-9]\d{0,2}(?P<mark>[.,' ])(?:\d{2,3}(?P=mark))*\d{3})"
    r"(?:(?!(?P=mark))[.,](?P<fraction>\d+))?"
)


class Unclear(ValueError):
    """Its text says why, and what to write instead."""


class Money(NamedTuple):
    amount: Decimal
    currency: str

    def __str__(self) -> str:
        return f"{self.amount:,.{DECIMALS.get(self.currency, 2)}f} {self.currency}".strip()


def parse_amount(text: str) -> Decimal:
    """The number alone. A currency beside it is allowed, and a minus sign is kept."""
    return split(text)[0]


def split(text: str) -> tuple[Decimal, list[str]]:
    """The number, and the currency signs around it."""
    if len(text) > LONGEST:
        raise Unclear("That is too long for an amount. Write one number, such as 1,234.50.")
    text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("’", "'").strip()
    if written := WRITTEN.fullmatch(text):
        before = written["before"].replace("-", " ", 1)
        signs = f"{before} {written['after'].removesuffix('.')}".upper().split()
        if all(sign in SIGNS or sign in DECIMALS for sign in signs):
            amount = _number(written["digits"]) * MULTIPLIERS.get(written["multiplier"].lower(), 1)
            return -amount if "-" in written["before"] else amount, signs
    raise Unclear(f"“{text}” is not an amount. Write one number, such as 1,234.50.")


def currency_of(signs: list[str], known: str = "") -> str:
    """The ISO 4217 code that signs such as $, RMB or eur stand for. `known` settles a doubt."""
    if not signs and not known:
        raise Unclear("The currency is missing. Name it, such as USD, EUR or CNY.")
    signs = [unicodedata.normalize("NFKC", sign).upper() for sign in signs or [known]]
    meanings = [SIGNS.get(sign, [sign]) for sign in signs]
    codes = [code for code in meanings[0] if code in DECIMALS and all(code in m for m in meanings)]
    if not codes:
        named = " ".join(signs)[:LONGEST]
        raise Unclear(f"“{named}” is not one currency. Write a code such as USD, EUR or CNY.")
    if known in codes:
        return known
    if len(codes) > 1 and not USUALLY_CLEAR.issuperset(signs):
        raise Unclear(f"{signs[0]} can mean {' or '.join(codes)}. Say which.")
    return codes[0]


def _number(digits: str) -> Decimal:
    if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", digits):
        raise Unclear(
            f"{digits} can be read two ways. Write {digits.replace('.', '')} if the point "
            f"separates thousands, or {digits}0 if it is a decimal point."
        )
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", digits):
        return Decimal(digits.replace(",", ""))
    # In 1500,000 the comma is as likely to separate thousands.
    if re.fullmatch(r"(?!\d{4,},\d{3}$)\d*[.,]?\d+", digits):
        return Decimal(digits.replace(",", "."))
    if grouped := GROUPED.fullmatch(digits):
        whole = re.sub(r"\D", "", grouped["whole"])
        return Decimal(f"{whole}.{grouped['fraction'] or ''}")
    raise Unclear(f"The separators in {digits} are unclear. Write it like 1,234.50.")
