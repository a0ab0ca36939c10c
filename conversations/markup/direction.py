"""Giving each block of a reply the direction of its own words."""

import re

from markdown_it.rules_core import StateCore
from markdown_it.token import Token

RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
WORD = re.compile(r"[^\W\d_]+")
PARTS_OF_TABLES = {"thead", "tbody", "tr", "th", "td"}


def directions(state: StateCore) -> None:
    """With dir="auto" a browser goes by the first letter, and skips the items inside a list."""
    if not RIGHT_TO_LEFT.search(state.src):
        return
    words: list[bool] = []
    opened: list[tuple[Token, int]] = []
    for token in state.tokens:
        if token.nesting == 1:
            opened.append((token, len(words)))
        elif token.nesting == -1:
            block, start = opened.pop()
            if (own := words[start:]) and block.tag not in PARTS_OF_TABLES:
                block.attrs["dir"] = "rtl" if own[0] or 2 * sum(own) > len(own) else "ltr"
        for child in token.children or []:
            if child.type == "text":
                words += [bool(RIGHT_TO_LEFT.match(word)) for word in WORD.findall(child.content)]
            elif child.type == "code_inline":
                child.attrs["dir"] = "ltr"
