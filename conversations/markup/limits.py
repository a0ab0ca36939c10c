"""A reply is drawn many times, so one that would be slow to draw is shown as written."""

import re

from markdown_it.rules_core import StateCore
from markdown_it.token import Token

LINES = 10_000
BLOCKS = 4_000
DEPTH = 40
SIGNS = 20_000
BRACKETS = 500
# Characters. What comes after them is shown without colours, or as LaTeX.
CODE = 10_000
LATEX = 10_000

SIGN = re.compile(r"[\n!-+\-:<->@\[-`{}~]")


class TooIntricate(Exception):
    pass


class Blocks(list[Token]):
    """Counts as the parser adds to it, since a short table can stand for very many cells."""

    opened = 0

    def append(self, token: Token) -> None:
        self.opened += token.nesting >= 0 and token.type != "inline"
        # At a greater depth the parser would drop the rest of the text.
        if self.opened > BLOCKS or token.level > DEPTH:
            raise TooIntricate
        super().append(token)


def limit_blocks(state: StateCore) -> None:
    if state.src.count("\n") > LINES:
        raise TooIntricate
    state.tokens = Blocks(state.tokens)


def limit_signs(state: StateCore) -> None:
    prose = "".join(token.content for token in state.tokens if token.type == "inline")
    if prose.count("[") > BRACKETS or len(SIGN.findall(prose)) > SIGNS:
        raise TooIntricate
