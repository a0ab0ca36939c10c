import re
from collections.abc import Iterator
from itertools import pairwise

from markdown_it.rules_core import StateCore
from markdown_it.token import Token

BREAK = re.compile(r"</?br ?/?>", re.IGNORECASE)


def breaks_in_cells(state: StateCore) -> None:
    """A cell has no other way to start a line."""
    for cell, inline in pairwise(state.tokens):
        if cell.type in ("th_open", "td_open"):
            inline.children = [part for child in inline.children or [] for part in _lines(child)]


def _lines(token: Token) -> Iterator[Token]:
    if token.type != "text":
        yield token
        return
    for number, line in enumerate(BREAK.split(token.content)):
        if number:
            yield Token("hardbreak", "br", 0)
        yield Token("text", "", 0, content=line)
