"""Where a receipt is from, which gives its currency and the order of its dates."""

import re
from collections import Counter
from typing import NamedTuple

from conversations.features.expenses.scanning.words import TOTAL, any_of
from conversations.finance.currencies import DECIMALS, SIGNS
from conversations.finance.reading.cldr import NAMED_CURRENCIES
from conversations.finance.spelling import fold

# By currency: the tax words, places, phone prefixes and domains of those who use it.
CLUES = {
    "USD": "sales_tax usa united_states",
    "CAD": "hst pst qst tps tvq canada toronto vancouver montréal",
    "AUD": "abn australia sydney melbourne +61 .com.au",
    "NZD": "new_zealand auckland +64 .co.nz",
    "SGD": "singapore uen pte +65 .com.sg",
    "HKD": "hong_kong +852 香港",
    "MXN": "rfc méxico cdmx +52",
    "BRL": "cnpj cpf brasil +55",
    "GBP": "united_kingdom london +44 .co.uk",
    "CHF": "schweiz suisse zürich genève +41",
    "EUR": """ust_id ust_idnr steuernummer deutschland berlin münchen wien siret siren france paris
        cif nif españa madrid barcelona lisboa p_iva partita_iva italia roma milano btw kvk ireland
        dublin alv +49 +43 +33 +34 +351 +39 +31 +32 +353 +358""",
    "SEK": "sverige stockholm kvitto att_betala +46",
    "NOK": "norge oslo foretaksregisteret +47",
    "DKK": "danmark københavn cvr +45",
    "PLN": "nip ptu paragon +48",
    "CZK": "dph praha +420",
    "HUF": "adószám budapest +36",
    "TRY": "kdv istanbul +90",
    "INR": "gstin cgst sgst fssai india +91",
    "MYR": "sdn bhd malaysia kuala_lumpur selangor johor penang taman bandar +60 .com.my",
    "IDR": "npwp ppn jakarta +62",
    "THB": "thailand bangkok +66",
    "PHP": "philippines manila vatable +63",
    "AED": "dubai abu_dhabi +971",
    "ZAR": "south_africa +27 .co.za",
    "JPY": "消費税 領収 税込 円 東京 +81",
    "CNY": "发票 合计 微信 支付宝 实付 +86",
}
STATES = (
    "A[KLRZ]|C[AOT]|D[CE]|FL|GA|HI|I[ADLN]|K[SY]|LA|M[ADEINOST]|N[CDEHJMVY]|O[HKR]|PA|RI|S[CD]|"
    "T[NX]|UT|V[AT]|W[AIVY]"
)
POSTCODES = {
    "USD": rf"[A-Za-z][, ]+(?:{STATES}),? ?\d{{5}}(?:-\d{{4}})?(?![\d.-])",
    "CAD": r"\b[A-Z]\d[A-Z] ?\d[A-Z]\d\b",
    "GBP": r"\b[A-Z]{1,2}\d[A-Z\d]? \d[ABD-HJLNP-UW-Z]{2}\b",
}
AMERICAN_PHONE = re.compile(r"(?<![\d-])(?:\([2-9]\d\d\) ?|[2-9]\d\d[.-])\d{3}[.-]\d{4}(?![\d-])")
DAY_FIRST_WORDS = any_of("vat gst tax_invoice jalan mwst summe tva ttc iva moms totale totaal")
MONTH_FIRST = {"USD"}
YEAR_FIRST = {"JPY", "CNY", "KRW", "TWD", "HUF", "SEK"}
EITHER_ORDER = {"CAD", "PHP"}
CODES = "|".join(DECIMALS)
SIGN = re.compile(
    rf"(?<![A-Za-z])(?:US\$|AU\$|[CSR]\$|(?:{CODES})(?![A-Za-z])"
    r"|(?:RM|Rs|Rp|Fr)(?=[.:) ]*(?:\d|$)))"
    r"|[$€£¥₹₩₽₺₪฿₫₱]|(?<=\d) ?(?:[円元]|(?:zł|Kč|Ft|kr|TL)\b)"
)


class Origin(NamedTuple):
    currency: str
    order: str  # Of a date's parts: dmy, mdy, ymd or unknown.


def find(lines: list[str], home_currency: str) -> Origin:
    text = "\n".join(lines)
    places, signed = _places(text), _signed(lines)
    fitting = _likeliest(Counter({c: n for c, n in places.items() if c in signed or not signed}))
    currency = signed[0] if len(signed) == 1 else fitting
    if not currency and home_currency in signed and (not places or home_currency in places):
        currency = home_currency
    if places and currency in ("", "USD", *places):
        orders = Counter(_order(code) for code in places.elements())
        return Origin(currency, _order(fitting) if fitting else _likeliest(orders))
    # A seller anywhere may bill in dollars, so the wording counts for more than they do.
    if _order(currency) != "ymd" and DAY_FIRST_WORDS.search(fold(text)):
        return Origin(currency, "" if AMERICAN_PHONE.search(text) else "dmy")
    return Origin(currency, _order(currency or ("USD" if AMERICAN_PHONE.search(text) else "")))


def _places(text: str) -> Counter[str]:
    folded = fold(text)
    found = Counter({code: len(set(any_of(w).findall(folded))) for code, w in CLUES.items()})
    found.update(code for code, postcode in POSTCODES.items() if re.search(postcode, text))
    return +found


def _signed(lines: list[str]) -> list[str]:
    """The currencies that best fit the signs and codes on the receipt."""
    votes: Counter[str] = Counter()
    for line in lines:
        for sign in SIGN.findall(line.replace("￥", "¥")):
            if sign in DECIMALS and not _is_a_code(sign, line):
                continue
            votes.update(SIGNS.get(sign.strip().upper()) or [sign.replace("R$", "BRL")])
    most = max(votes.values(), default=0)
    return [code for code, count in votes.items() if count == most]


def _is_a_code(code: str, line: str) -> bool:
    """Many are words too, as in TRY OUR CUP CAKES."""
    is_common = code in NAMED_CURRENCIES and code not in ("TRY", "COP", "RUB")
    return is_common or bool(
        TOTAL.search(fold(line)) and re.search(rf"{code} ?\d|\d ?{code}", line)
    )


def _likeliest(votes: Counter[str]) -> str:
    leaders = [code for code, count in votes.items() if count == max(votes.values())]
    return leaders[0] if len(leaders) == 1 else ""


def _order(currency: str) -> str:
    if not currency or currency in EITHER_ORDER:
        return ""
    return "mdy" if currency in MONTH_FIRST else "ymd" if currency in YEAR_FIRST else "dmy"
