"""A column of amounts, which all have one decimal mark and one way to show their direction."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from conversations.files.errors import Unreadable
from conversations.finance.currencies import DECIMAL_COMMA, DECIMALS, codes_for
from conversations.finance.spelling import fold, tidy

LONGEST = 40
# Most cells are like this, and need no more than one match.
PLAIN = re.compile(r"(-?)([0-9]{1,13})(?:([.,])([0-9]{1,2}))?")
# A larger one is a reference that a spreadsheet took for a number.
EXPONENT = re.compile(r"-?[0-9](?:\.[0-9]+)?[eE][-+]0?[0-7]")
WRITTEN = re.compile(r"(\D*?)((?:(?<![^\W\d])[.,])?\d(?:[\d.,' ]*\d)?)(?:[.,]-{1,2}|\.)?(\D*)")
GROUPED = r"[1-9]\d{0,2}(?P<group>[.,' ])(?:\d{2,3}(?P=group))*\d{3}"
NUMBER = re.compile(rf"(?P<whole>{GROUPED}|\d*)(?:(?P<mark>[.,])(?P<fraction>\d+))?")
AFFIX = re.compile(r"[-+()△▲]|[^-+()△▲\s]+")
NOT_ASCII = re.compile(r"[^ -~]+")
MINUS = {"-", "(", "△", "▲"}
DIRECTIONS = dict.fromkeys(("dr", "db", "d", "s", "af", "debit"), -1) | dict.fromkeys(
    ("cr", "c", "h", "bij", "credit", "+"), 1
)
GROUPED_BY_POINTS = DECIMAL_COMMA | {"ARS", "COP", "UYU"}


class Figure(NamedTuple):
    size: Decimal
    """Never negative. That of 1,234 or 1.234 is 1234 here."""
    minus: bool = False
    mark: str = ""
    """Its decimal mark, or what its grouping shows that to be."""
    doubt: str = ""
    """The mark of 1,234 or 1.234, which may be of either kind."""
    direction: int = 0
    """1 for CR or a plus, -1 for DR."""
    symbol: str = ""
    """Of a currency."""


def figure(cell: str) -> Figure | None:
    if plain := PLAIN.fullmatch(cell):
        minus, whole, mark, fraction = plain.groups("")
        return Figure(Decimal(f"{whole}.{fraction}"), bool(minus), mark)
    if not cell or len(cell) > LONGEST:
        return None
    if EXPONENT.fullmatch(cell):
        value = Decimal(cell)
        return Figure(Decimal(f"{abs(value).normalize():f}"), value < 0, ".")
    if not (written := WRITTEN.fullmatch(cell if cell.isascii() else _plain(cell))):
        return None
    number, affixes = NUMBER.fullmatch(written[2]), _affixes(written[1], written[3])
    if not number or not affixes:
        return None
    whole, group, mark, fraction = number.groups("")
    digits = whole.replace(group, "") if group else whole
    if (group and group == mark) or len(digits.lstrip("0")) > 13:
        return None
    doubt = group if group in (".", ",") and not mark and whole.count(group) == 1 else ""
    mark = mark or ("" if doubt else {".": ",", ",": "."}.get(group, ""))
    size = Decimal(f"{digits or 0}.{fraction}")
    # A spreadsheet may have saved 12.3 as 12.299999999999999.
    size = Decimal(f"{round(size, 6).normalize():f}") if len(fraction) > 6 else size
    return Figure(size, affixes[0], mark, doubt, affixes[1], affixes[2])


def _plain(cell: str) -> str:
    return NOT_ASCII.sub(lambda found: _plain_run(found[0]), cell)


@lru_cache(maxsize=256)
def _plain_run(characters: str) -> str:
    return " " if characters.isspace() else fold(tidy(characters))


@lru_cache(maxsize=256)
def _affixes(before: str, after: str) -> tuple[bool, int, str] | None:
    """The minus, the direction and the currency, if there is nothing else."""
    words = AFFIX.findall(f"{before} {after}")
    if words.count("(") != words.count(")"):
        return None
    if "(" in after and "(" not in before:  # As in 12.50 (Cr).
        words.remove("(")
    minus, direction, symbol = False, 0, ""
    for word in words:
        if word in MINUS:
            minus = True
        elif found := DIRECTIONS.get(word.lower().rstrip(".")):
            direction = found
        elif codes_for([word]):
            symbol = f"{symbol} {word}".strip()
        elif word != ")":
            return None
    return minus, direction, symbol


def read_amounts(cells: Sequence[str], currency: str = "") -> list[Decimal | None]:
    """Each cell's signed amount, or None for a cell without one."""
    figures = [figure(cell.strip()) for cell in cells]
    return signed(figures, decimal_mark(figures, currency))


def decimal_mark(figures: Iterable[Figure | None], currency: str) -> str:
    """The mark that settles 1,234 and 1.234. It is empty if the figures use both."""
    marks, doubtful, is_any_whole = set(), [], False
    for found in figures:
        if found and found.mark:
            marks.add(found.mark)
        elif found and found.doubt:
            doubtful.append(found)
        elif found and found.size:
            is_any_whole = True
    doubts = {found.doubt for found in doubtful}
    if marks or len(doubts) != 1:
        return marks.pop() if len(marks) == 1 else ""
    doubt, decimals = doubts.pop(), DECIMALS.get(currency, 2)
    if decimals == 3:
        return doubt
    is_usual_grouping = (doubt == ".") == (currency in GROUPED_BY_POINTS)
    is_past_cents = any(found.size % 10 for found in doubtful)
    if is_any_whole or is_usual_grouping or is_past_cents or not decimals:
        return "," if doubt == "." else "."
    example = f"{doubtful[0].size:,}".replace(",", doubt)
    raise Unreadable(
        f"The amount {example} can mean {doubtful[0].size} or {doubtful[0].size / 1000}. "
        "Save the file with two decimals in each amount, and add that."
    )


def signed(figures: Sequence[Figure | None], mark: str) -> list[Decimal | None]:
    """Where only money in is marked, with CR or a plus, the rest is money out."""
    directions = {-1 if found.minus else found.direction for found in figures if found}
    unmarked = -1 if directions == {0, 1} else 1
    return [_signed(found, mark, unmarked) if found else None for found in figures]


def _signed(found: Figure, mark: str, unmarked: int) -> Decimal | None:
    if found.doubt and not mark:
        return None
    size = found.size.scaleb(-3) if found.doubt and found.doubt == mark else found.size
    return -size if found.minus or (found.direction or unmarked) < 0 else size
