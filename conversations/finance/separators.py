"""Whether a point, a comma or a space in a number parts thousands or decimals."""

import re
from collections.abc import Iterable
from decimal import Decimal

from conversations.finance.currencies import DECIMAL_COMMA, DECIMALS, sign_after
from conversations.finance.numerals import Numeral, as_grouped, as_plain

SPACED = re.compile(r"(?<![\d.,'])[1-9]\d{0,2}(?:[ ，]\d{3}){1,4}(?!\d)(?P<cents>,\d\d(?!\d))?")
# The languages known to `languages_of` that group digits with spaces.
SPACING_LANGUAGES = {"fr", "ru"}


def join_groups(source: str, text: str, languages: set[str], *, alone: bool) -> str:
    """Writes 200 000 as 200'000, where the text shows that it is one number and not two."""

    def join(found: re.Match[str]) -> str:
        is_one = (
            alone
            or found["cents"]
            or re.search("[ ，]0", found[0])
            or re.search("[\u00a0\u2009\u202f]", source[found.start() : found.end()])
            or sign_after(source, text, found.end())
            or languages & SPACING_LANGUAGES
        )
        return re.sub("[ ，]", "'", found[0]) if is_one else found[0]

    return SPACED.sub(join, text)


def decimal_mark(numbers: Iterable[str]) -> str:
    """The mark that the numbers of a text show to be its decimal one, if they agree."""
    marks = {found[1] for n in numbers if (found := re.search(r"([.,])\d\d?$", n))}
    return marks.pop() if len(marks) == 1 else ""


def readings(
    numeral: Numeral, codes: list[str], mark: str, *, leads: bool, alone: bool
) -> list[Decimal]:
    """Of an amount in one of the currencies `codes`. If a sign `leads`, it touches the digits."""
    digits = numeral.digits
    grouped, plain = as_grouped(digits), as_plain(digits)
    if re.fullmatch(r"\d{4,},\d{3}", digits):  # In 1500,000 the comma could be either.
        return []
    if grouped is None or plain is None:
        return [number for number in (grouped, plain) if number is not None]
    decimals = {DECIMALS[code] for code in codes}
    takes_comma = bool(codes) and DECIMAL_COMMA.issuperset(codes)
    # No price ends in these zeros.
    is_round = digits.endswith("0" if takes_comma else "00")
    if 3 in decimals:
        is_grouped = False
    elif numeral.scale >= 10**6:
        is_grouped = "," in digits and is_round and not takes_comma
    elif "," in digits:
        is_grouped = leads or is_round or not takes_comma or decimals == {0}
    else:
        is_grouped = numeral.scale == 1 and (
            decimals == {0} or (is_round and bool(codes or not alone))
        )
    if is_grouped:
        return [grouped]
    if mark:
        return [plain if mark in digits else grouped]
    return [grouped, plain]


def small_readings(digits: str) -> list[Decimal]:
    """No rate or term reaches the thousands, so a lone mark in one is a decimal mark."""
    return [number for number in (as_plain(digits), as_grouped(digits)) if number is not None][:1]


def rough(numeral: Numeral) -> Decimal:
    """Near enough to tell a small number from a large one."""
    return next(iter(small_readings(numeral.digits)), Decimal(0)) * numeral.scale


def doubt(digits: str) -> str:
    name = "comma" if "," in digits else "point"
    return (
        f"{digits} can be read two ways. Write {re.sub('[.,]', '', digits)} if the {name} "
        f"separates thousands, or {digits}0 if it is a decimal {name}."
    )
