"""A model's Markdown as HTML that can neither run nor fetch anything."""

import re
from collections.abc import Sequence
from secrets import randbelow
from typing import Any, NamedTuple

from django.templatetags.static import static
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString
from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import emphasis, strikethrough
from markdown_it.token import Token

from conversations.markup import formulas, limits
from conversations.markup.formulas import mathml
from conversations.markup.highlighting import highlighted
from conversations.markup.rules import beside_wide_text, breaks_in_cells, directions, multiplication

# Unforeseeable, so that no text can hold a slot of its own. Digits, so that it parses as a figure.
KEY = f"9{randbelow(10**18):018}"
SLOT = re.compile(rf".{KEY}(\d+?){KEY}.")
INLINE_MARKUP = re.compile(r"[*_`\\\n]")
LINE_END = re.compile(r"\r\n?|\n")
CODE_OR_LINK = re.compile(r"(<code.*?</code>|<a .*?</a>)", re.DOTALL)


class Renderer(RendererHTML):
    def image(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        """Shown as written: loading it would tell its host whatever is in the address."""
        return escape(f"![{tokens[idx].content}]({tokens[idx].attrs['src']})")

    def link_open(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        link = tokens[idx]
        link.attrs.update(target="_blank", rel="noopener noreferrer", title=link.attrs["href"])
        return self.renderToken(tokens, idx, options, env)

    def fence(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        code, language = tokens[idx].content, "".join(tokens[idx].info.split()[:1])
        env["code"] = env.get("code", 0) + len(code)
        html = highlighted(code, language if env["code"] <= limits.CODE else "")
        return (
            f'<div class="code" dir="ltr">{_stylesheet(env)}<pre><code>{html}</code></pre>'
            '<button class="plain" data-copy>Copy</button></div>\n'
        )

    code_block = fence

    def formula(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        latex, display = tokens[idx].content, tokens[idx].info
        env["latex"] = env.get("latex", 0) + len(latex)
        if env["latex"] > limits.LATEX or not (html := mathml(latex, display)):
            return format_html('<code dir="ltr">{}</code>', latex)
        scrolls = ' tabindex="0"' if display == "block" else ""
        return f'<span class="formula {display}" dir="ltr"{scrolls}>{_stylesheet(env)}{html}</span>'

    def as_written(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        return format_html('<p class="text">{}</p>\n', tokens[idx].content)

    def table_open(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        return f'<div class="scrolls" tabindex="0"{self.renderAttrs(tokens[idx])}><table>\n'

    def table_close(self, *arguments: Any) -> str:
        return "</table></div>\n"


def _stylesheet(env: Any) -> str:
    """Once in a reply, and in none that has no use for it."""
    if env.get("is_styled"):
        return ""
    env["is_styled"] = True
    return format_html('<link rel="stylesheet" href="{}">', static("conversations/markup.css"))


class Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return url.lower().startswith(("http://", "https://", "mailto:"))


def alignment_as_class(state: StateCore) -> None:
    for token in state.tokens:
        if style := token.attrs.pop("style", None):
            token.attrs["class"] = str(style).removeprefix("text-align:")


parser = Parser("js-default", {"html": False, "breaks": True}, renderer_cls=Renderer)
parser.inline.ruler.before("emphasis", "multiplication", multiplication)
parser.inline.ruler.at("emphasis", beside_wide_text(emphasis.tokenize))
parser.inline.ruler.at("strikethrough", beside_wide_text(strikethrough.tokenize))
parser.inline.ruler.before("escape", "formula", formulas.formula)
parser.block.ruler.before("table", "formula_lines", formulas.formula_lines, {"alt": ["paragraph"]})
parser.core.ruler.before("block", "limit_blocks", limits.limit_blocks)
parser.core.ruler.before("inline", "limit_signs", limits.limit_signs)
parser.core.ruler.after("inline", "breaks_in_cells", breaks_in_cells)
parser.core.ruler.push("alignment_as_class", alignment_as_class)
parser.core.ruler.push("directions", directions)


def markdown(text: str) -> SafeString:
    return SafeString(_html(_parsed(text)))


class Parts(NamedTuple):
    settled: SafeString
    open: SafeString
    length: int
    """Of the Markdown that is settled."""


def settled_and_open(text: str) -> Parts:
    """Of a text that is still being written. Its last block may yet join the one before."""
    tokens = _parsed(text)
    blocks = [(at, t.map[0]) for at, t in enumerate(tokens) if t.map and not t.level]
    at, line = blocks[-2] if len(blocks) > 2 else (0, 0)
    length = [end.end() for end in LINE_END.finditer(text)][line - 1] if line else 0
    return Parts(SafeString(_html(tokens[:at])), SafeString(_html(tokens[at:])), length)


class Mark(NamedTuple):
    """HTML tags to put around a stretch of the Markdown."""

    start: int
    end: int
    opening: str
    closing: str


def marked(text: str, marks: Sequence[Mark]) -> SafeString:
    """With marks, which are in order, everywhere but in code, formulas and links.

    Each stretch is parsed as a slot between its own first and last characters, since those
    decide what the asterisks beside it mean. It ends early where it holds markup itself.
    """
    in_formulas = {at for formula in formulas.formulas_in(text) for at in formula}
    marks = [mark for mark in marks if in_formulas.isdisjoint(range(mark.start, mark.end))]
    pieces, stretches, place = [], [], 0
    for number, mark in enumerate(marks):
        stretch = INLINE_MARKUP.split(text[mark.start : mark.end])[0].rstrip()
        pieces += [text[place : mark.start], f"{stretch[0]}{KEY}{number}{KEY}{stretch[-1]}"]
        stretches.append(stretch)
        place = mark.start + len(stretch)

    def written(slot: re.Match[str]) -> str:
        return stretches[int(slot[1])]

    def bare(slot: re.Match[str]) -> str:
        return escape(written(slot))

    def wrapped(slot: re.Match[str]) -> str:
        mark = marks[int(slot[1])]
        return f"{mark.opening}{bare(slot)}{mark.closing}"

    tokens = _parsed("".join([*pieces, text[place:]]))
    for token in [*tokens, *(child for block in tokens for child in block.children or [])]:
        if token.type in ("fence", "code_block", "formula"):  # Drawing these would split a slot.
            token.content = SLOT.sub(written, token.content)
    parts = CODE_OR_LINK.split(_html(tokens))
    filled = (SLOT.sub(bare if index % 2 else wrapped, part) for index, part in enumerate(parts))
    return SafeString("".join(filled))


def without_markup(text: str) -> str:
    """The words alone, for an excerpt."""
    return "\n".join(filter(None, map(_words, _parsed(text))))


def _words(token: Token) -> str:
    if token.type == "inline":
        return "".join(map(_words, token.children or []))
    return "\n" if token.tag == "br" else token.content


def _parsed(text: str) -> list[Token]:
    try:
        return parser.parse(text)
    except limits.TooIntricate:
        return [Token("as_written", "", 0, content=text)]


def _html(tokens: list[Token]) -> str:
    return str(parser.renderer.render(tokens, parser.options, {}))
