"""Rules for the direction of a block, for emphasis beside figures, and for table cells."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from itertools import pairwise

from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
WORD = re.compile(r"[^\W\d_]+")
PARTS_OF_TABLES = {"thead", "tbody", "tr", "th", "td"}
BREAK = re.compile(r"</?br ?/?>", re.IGNORECASE)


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


Rule = Callable[[StateInline, bool], bool]

ASTERISKS = re.compile(r"\*+")
POWER = re.compile(r"\*\*(?:[\d(]|[a-zA-Z]\b)")


def multiplication(state: StateInline, silent: bool) -> bool:
    """As emphasis, 2*3*4 would read as 234, and 4111****1234 would lose its mask."""
    if silent or not (run := ASTERISKS.match(state.src, state.pos, state.posMax)):
        return False
    before, after = _beside(state, *run.span())
    if not (_ends_operand(before) and _starts_operand(after)):
        return False
    if len(run[0]) in (2, 3) and not _is_power(state):
        return False
    if _is_wide(before) or _is_wide(after):
        is_sum = after.isdigit() or after == "(" or _is_in_equation(state)
        if len(run[0]) in (2, 3) or not is_sum:
            return False
    state.pending += run[0]
    state.pos = run.end()
    return True


def beside_wide_text(rule: Rule) -> Rule:
    """CommonMark wants a space after `**注意!**`, and East Asian text has none."""

    def relaxed(state: StateInline, silent: bool) -> bool:
        start, known = state.pos, len(state.delimiters)
        if not rule(state, silent):
            return False
        before, after = _beside(state, start, state.pos)
        if state.src[start] != "_" and (_is_wide(before) or _is_wide(after)):
            for delimiter in state.delimiters[known:]:
                delimiter.open, delimiter.close = not after.isspace(), not before.isspace()
        return True

    return relaxed


def _beside(state: StateInline, start: int, end: int) -> tuple[str, str]:
    return state.src[start - 1] if start else " ", state.src[end] if end < state.posMax else " "


def _ends_operand(character: str) -> bool:
    return character.isalnum() or character in ")]%" or _is_currency(character)


def _starts_operand(character: str) -> bool:
    return character.isalnum() or character in "([" or _is_currency(character)


def _is_currency(character: str) -> bool:
    return unicodedata.category(character) == "Sc"


def _is_wide(character: str) -> bool:
    return unicodedata.east_asian_width(character) in ("W", "F", "H") and not _is_currency(
        character
    )


def _is_power(state: StateInline) -> bool:
    """Not if these asterisks end a bold stretch, or if the next two could end one."""
    if state.src.count("**", 0, state.pos) % 2 and state.delimiters:
        return False
    following = state.src.find("**", state.pos + 2)
    return following < 0 or bool(POWER.match(state.src, following))


def _is_in_equation(state: StateInline) -> bool:
    before = state.src[state.src.rfind("\n", 0, state.pos) + 1 : state.pos]
    return "=" in before or "＝" in before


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
