"""Whether a point, a comma or a space in a number parts thousands or decimals."""

import re
from collections.abc import Iterable
from decimal import Decimal

from conversations.finance.currencies import DECIMAL_COMMA, DECIMALS, codes_for, sign_after
from conversations.finance.reading.numerals import as_grouped, as_plain
from conversations.finance.reading.phrases import Phrase
from conversations.finance.spelling import Text

SPACED = re.compile(r"(?<![\d.,'])[1-9]\d{0,2}(?:[ ，]\d{3}){1,4}(?!\d)(?P<cents>,\d\d(?!\d))?")
SPACING_LANGUAGES = {"fr", "ru"}


def with_groups_joined(text: Text) -> str:
    """Writes 200 000 as 200'000, where the text shows that it is one number and not two."""

    def join(found: re.Match[str]) -> str:
        is_one_number = (
            text.alone
            or found["cents"]
            or re.search("[ ，]0", found[0])
            or re.search("[\u00a0\u2009\u202f]", text.written[found.start() : found.end()])
            or sign_after(text, found.end())
            or text.languages & SPACING_LANGUAGES
        )
        return re.sub("[ ，]", "'", found[0]) if is_one_number else found[0]

    return SPACED.sub(join, text.folded)


def decimal_mark(phrases: Iterable[Phrase]) -> str:
    """The mark that the numbers of a text show to be its decimal one, if they agree."""
    written = (phrase.numeral.digits for phrase in phrases if not phrase.numeral.is_spelled)
    marks = {found[1] for digits in written if (found := re.search(r"([.,])\d\d?$", digits))}
    return marks.pop() if len(marks) == 1 else ""


def readings(amount: Phrase, text: Text, mark: str) -> list[Decimal]:
    """What its digits can mean, given the text's decimal `mark`."""
    digits = amount.numeral.digits
    if re.fullmatch(r"\d{4,},\d{3}", digits):  # Too long for a group, and too fine for cents.
        return []
    grouped, plain = as_grouped(digits), as_plain(digits)
    if grouped is None or plain is None:
        return [number for number in (grouped, plain) if number is not None]
    if _is_grouped(amount, text) or (mark and mark not in digits):
        return [grouped]
    # People mix the marks, so "1.234 € at 3.5%" stays open. Only millions take three decimals.
    return [plain] if mark and amount.numeral.scale >= 10**6 else [grouped, plain]


def question(digits: str) -> str:
    name = "comma" if "," in digits else "point"
    return (
        f"{digits} can be read two ways. Write {re.sub('[.,]', '', digits)} if the {name} "
        f"separates thousands, or {digits}0 if it is a decimal {name}."
    )


def _is_grouped(amount: Phrase, text: Text) -> bool:
    """Whether one mark before three digits can only part thousands."""
    digits, scale, codes = amount.numeral.digits, amount.numeral.scale, codes_for(amount.signs)
    places = {DECIMALS[code] for code in codes}
    takes_comma = bool(codes) and DECIMAL_COMMA.issuperset(codes)
    is_round = digits.endswith("00")
    if 3 in places:
        return False
    if scale >= 10**6:
        return "," in digits and is_round and not takes_comma
    if "," in digits:
        is_english_style = amount.start < amount.numeral.start and " " not in amount.said(text)
        return is_round or is_english_style or not takes_comma or places == {0}
    if scale > 1:
        return False
    if takes_comma or places == {0}:
        return places == {0} or digits.endswith("0")
    return digits.endswith("000") if codes else is_round and not text.alone
