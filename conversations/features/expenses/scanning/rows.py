"""Joining pieces of text into the rows that a person sees, so that a label meets its amount."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

# Of the text's height. A PDF with spaced-out letters gives each as a piece.
NARROWEST_SPACE = 0.12


class Piece(NamedTuple):
    text: str
    left: float
    right: float
    middle: float  # From the top.
    height: float


def rows(pieces: Iterable[Piece]) -> list[str]:
    found: list[list[Piece]] = []
    for piece in sorted(pieces, key=lambda piece: piece.middle):
        if found and _is_level(found[-1][0], piece):
            found[-1].append(piece)
        else:
            found.append([piece])
    return [_joined(sorted(row, key=lambda piece: piece.left)) for row in found]


def _joined(row: list[Piece]) -> str:
    text = row[0].text
    for before, piece in pairwise(row):
        is_letter = len(before.text) == len(piece.text) == 1
        is_touching = abs(piece.left - before.right) < NARROWEST_SPACE * piece.height
        text += piece.text if is_letter and is_touching else f" {piece.text}"
    return text


def _is_level(one: Piece, other: Piece) -> bool:
    return abs(one.middle - other.middle) < (one.height + other.height) / 4
