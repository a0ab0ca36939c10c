"""A model's Markdown as HTML that can neither run nor fetch anything."""

import re
from collections.abc import Sequence
from html import unescape
from secrets import token_hex
from typing import Any, NamedTuple

from django import template
from django.utils.html import escape, strip_tags
from django.utils.safestring import SafeString
from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

register = template.Library()

KEY = f"slot{token_hex(8)}"  # Unforeseeable, so that no text can hold a slot of its own.
SLOT = re.compile(rf".{KEY}(\d+){KEY}.")
INLINE_MARKUP = re.compile(r"[*_`\\\n]")
CODE_OR_LINK = re.compile(r"(<code.*?</code>|<a .*?</a>)", re.DOTALL)


class Renderer(RendererHTML):
    def image(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        """Shown as written: loading it would tell its host whatever is in the address."""
        return escape(f"![{tokens[idx].content}]({tokens[idx].attrs['src']})")

    def link_open(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        link = tokens[idx]
        link.attrs.update(target="_blank", rel="noopener noreferrer", title=link.attrs["href"])
        return self.renderToken(tokens, idx, options, env)

    def table_open(self, *arguments: Any) -> str:
        return '<div class="scrolls" tabindex="0"><table>\n'

    def table_close(self, *arguments: Any) -> str:
        return "</table></div>\n"


class Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return url.lower().startswith(("http://", "https://", "mailto:"))


def multiplication(state: StateInline, silent: bool) -> bool:
    """As emphasis, 2*3*4 would read as 234."""
    before, after = state.src[state.pos - 1 : state.pos], state.src[state.pos + 1 : state.pos + 2]
    if not (state.src[state.pos] == "*" and before.isdigit() and (after.isdigit() or after == "(")):
        return False
    if not silent:
        state.pending += "*"
    state.pos += 1
    return True


def alignment_as_class(state: StateCore) -> None:
    for token in state.tokens:
        if style := token.attrs.pop("style", None):
            token.attrs["class"] = str(style).removeprefix("text-align:")


parser = Parser("js-default", {"html": False, "breaks": True}, renderer_cls=Renderer)
parser.inline.ruler.before("emphasis", "multiplication", multiplication)
parser.core.ruler.push("alignment_as_class", alignment_as_class)


@register.filter
def markdown(text: str) -> SafeString:
    return SafeString(parser.render(text))


class Mark(NamedTuple):
    """HTML tags to put around a stretch of the Markdown."""

    start: int
    end: int
    opening: str
    closing: str


def marked(text: str, marks: Sequence[Mark]) -> SafeString:
    """With marks, which are in order, everywhere but in code and links.

    Each stretch is parsed as a slot between its own first and last characters, since those
    decide what the asterisks beside it mean. It ends early where it holds markup itself.
    """
    pieces, stretches, place = [], [], 0
    for number, mark in enumerate(marks):
        stretch = INLINE_MARKUP.split(text[mark.start : mark.end])[0].rstrip()
        pieces += [text[place : mark.start], f"{stretch[0]}{KEY}{number}{KEY}{stretch[-1]}"]
        stretches.append(escape(stretch))
        place = mark.start + len(stretch)

    def bare(slot: re.Match[str]) -> str:
        return stretches[int(slot[1])]

    def wrapped(slot: re.Match[str]) -> str:
        mark = marks[int(slot[1])]
        return f"{mark.opening}{bare(slot)}{mark.closing}"

    parts = CODE_OR_LINK.split(parser.render("".join([*pieces, text[place:]])))
    filled = (SLOT.sub(bare if index % 2 else wrapped, part) for index, part in enumerate(parts))
    return SafeString("".join(filled))


def without_markup(text: str) -> str:
    """The words alone, for an excerpt."""
    return unescape(strip_tags(parser.render(text)))
