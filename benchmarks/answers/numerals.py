"""Finding numbers in text, apart from the product's reader so that its faults cannot hide."""

import re
import unicodedata
from decimal import Decimal

SCALES = {
    **dict.fromkeys(["k", "thousand", "grand", "mil", "千"], 10**3),
    "万": 10**4,
    **dict.fromkeys(["lakh", "lakhs"], 10**5),
    **dict.fromkeys(["m", "million", "mio"], 10**6),
}
NUMERAL = re.compile(
    rf"(\d{{1,3}}(?: \d{{3}})+(?:[.,]\d+)?(?!\d)|\d+(?:[.,']\d+)*)"
    rf"(?: ?({'|'.join(SCALES)})(?![a-zà-ÿ]))?",
    re.IGNORECASE,
)
WHOLE = re.compile(r"\d+|[1-9]\d{0,2}([.,' ])(?:\d{2,3}\1)*\d{3}")


def numerals(text: str) -> list[tuple[str, set[Decimal]]]:
    """Each number in order, as the text since the one before and all that it can mean."""
    text = unicodedata.normalize("NFKC", text).replace("’", "'")
    found, end = [], 0
    for match in NUMERAL.finditer(text):
        scale = SCALES.get((match[2] or "").lower(), 1)
        found.append((text[end : match.start()], {n * scale for n in _readings(match[1])}))
        end = match.end()
    return found


def numbers_in(text: str) -> set[Decimal]:
    return {number for _, readings in numerals(text) for number in readings}


def _readings(digits: str) -> list[Decimal]:
    readings = [Decimal(re.sub(r"\D", "", digits))] if WHOLE.fullmatch(digits) else []
    parts = re.fullmatch(r"(.+)([.,])(\d+)", digits)
    if parts and parts[2] not in parts[1] and WHOLE.fullmatch(parts[1]):
        readings.append(Decimal(re.sub(r"\D", "", parts[1]) + "." + parts[3]))
    return readings
