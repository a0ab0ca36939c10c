"""Asking, once, for all that a file leaves open."""

import hashlib
from collections.abc import Iterable, Sequence
from itertools import islice

from conversations.files.errors import Undecided

QUESTIONS = {
    "dateOrder": "whether the day, the month or the year comes first in a date",
    "currency": "which currency the amounts are in",
    "sign": "whether spending is written as a negative or a positive amount",
    "columns": "which columns hold the date, the description and the amount",
}
SHOWN_ROWS = 5
SHOWN_CHARACTERS = 80


def layout_of(*traits: str) -> str:
    """The digest of what a bank's files share, such as their format and their header."""
    return hashlib.sha256("\n".join(traits).encode()).hexdigest()[:16]


def question(
    needs: Iterable[str], layout: str, header: Sequence[str], rows: Iterable[Sequence[str]]
) -> Undecided:
    """To raise. `needs` are keys of QUESTIONS, and `rows` are as the file has them."""
    needs = sorted(needs, key=list(QUESTIONS).index)
    text = f"The file does not show {', nor '.join(QUESTIONS[need] for need in needs)}. Say which."
    first_rows = [_clipped(row) for row in islice(rows, SHOWN_ROWS)]
    return Undecided(
        text, needs, {"layout": layout, "header": _clipped(header), "rows": first_rows}
    )


def _clipped(cells: Sequence[str]) -> list[str]:
    return [cell[:SHOWN_CHARACTERS] for cell in cells]
