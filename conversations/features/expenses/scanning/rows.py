"""Joining pieces of text into the rows that a person sees, so that a label meets its amount."""

from collections.abc import Iterable
from typing import NamedTuple


class Piece(NamedTuple):
    text: str
    left: float
    middle: float  # From the top.
    height: float


def rows(pieces: Iterable[Piece]) -> list[str]:
    found: list[list[Piece]] = []
    for piece in sorted(pieces, key=lambda piece: piece.middle):
        if found and _is_level(found[-1][0], piece):
            found[-1].append(piece)
        else:
            found.append([piece])
    return [" ".join(p.text for p in sorted(row, key=lambda p: p.left)) for row in found]


def _is_level(one: Piece, other: Piece) -> bool:
    return abs(one.middle - other.middle) < (one.height + other.height) / 4
