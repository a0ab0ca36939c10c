"""The limits that a question puts on the size of each payment, as in "over $50"."""

import re
from decimal import Decimal

from conversations.finance.money import parse_amount
from conversations.finance.spelling import Unclear

from ..selection import LARGEST_BOUND

FIGURE = r"[$€£¥₹]?\d(?:[\d.,]*\d)?+k?(?:[$€£]| (?:dollars?|euros?|pounds?|usd|eur|gbp))?"
NO_TERM = r"(?!\w| ?(?:%|percent|year|month|week|day))"
NO_YEAR = r"(?!20[123]\d\b)"
OVER = "over|above|exceeding|(?:more|greater|bigger|larger|higher) than"
UNDER = "under|below|(?:less|smaller|lower|cheaper) than"
BOUNDS = [
    re.compile(rf"\bbetween (?=[$€£¥₹])(?P<over>{FIGURE}) and (?P<under>{FIGURE}){NO_TERM}"),
    re.compile(rf"\b(?:{OVER}) {NO_YEAR}(?P<over>{FIGURE}){NO_TERM}"),
    re.compile(rf"\b(?:{UNDER}) {NO_YEAR}(?P<under>{FIGURE}){NO_TERM}"),
]


def bounds_in(text: str) -> tuple[dict[str, Decimal], str]:
    """Of folded text. Also returns it, blank where they were. May raise `Unclear`."""
    bounds: dict[str, Decimal] = {}
    for pattern in BOUNDS:
        if match := pattern.search(text):
            bounds |= {name: parse_amount(figure) for name, figure in match.groupdict().items()}
            text = text.replace(match[0], " " * len(match[0]), 1)
    if any(bound >= LARGEST_BOUND for bound in bounds.values()):
        raise Unclear("No payment is that large. Name a smaller amount.")
    return bounds, text
