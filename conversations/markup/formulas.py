"""Finding LaTeX in a reply without taking dollars for it, and writing it as MathML."""

import re
from collections.abc import Iterator
from html import escape, unescape
from xml.etree.ElementTree import Element

from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

LINES = 50

FORMULA = re.compile(
    r"""
      \\\( (?P<round> (?:[^\\]|\\[^()]){1,2000}+ ) \\\)
    | \\\[ (?P<square> (?:[^\\]|\\[^\[\]]){1,2000}+ ) \\\]
    | (?<!\$) \$\$ (?P<double> (?:[^\\$]|\\[\s\S]|\$(?!\$)){1,2000}+ ) \$\$ (?!\$)
    | (?<![A-Za-z0-9$\\]) \$ (?P<single> (?:[^\\$\n]|\\.){1,2000}+ ) \$ (?![A-Za-z0-9$]|\ \d)
    """,
    re.VERBOSE,
)
OPENING = re.compile(r"\\[(\[]|\$")
CLOSINGS = {"$$": "$$", "\\[": "\\]"}

COMMAND = re.compile(r"\\[A-Za-z]+(?:\{[^{}]*\})?")
TYPESETTING = re.compile(r"\\[A-Za-z%]|[\^_]\{")
VARIABLE = re.compile(r"[A-Za-z]|[A-Z]{2,3}")
OPERATOR = re.compile(r"[=^_+*/<>]|\s-\s")
SENTENCE = re.compile(r"[^\W\d]{2}[,.:;]?\s+[^\W\d]{2}|`|\*\*")
ALGEBRA_START = re.compile(r"[A-Za-z\\(\[{]")
# A macro can expand without bound.
DEFINITION = re.compile(r"\\(?:def|(?:re)?new(?:command|environment)|DeclareMathOperator)")
PERCENT = re.compile(r"(?<!\\)%")
ESCAPED = re.compile(r"\\([%$&#_])")
ALIGNED = re.compile(r"(\\(?:begin|end))\{(?:aligned|align|eqnarray\*?)\}")
THOUSANDS = re.compile(r"</mn>(?:<mo>,</mo>|<mrow><mo>,</mo></mrow>)<mn>(?=\d\d)")
TAG = re.compile(r"m[a-z]+")
# Not href, style, class or colours, all of which LaTeX can set.
ATTRIBUTES = frozenset(
    """accent columnalign display displaystyle fence form largeop linethickness mathvariant maxsize
    minsize movablelimits notation scriptlevel stretchy width""".split()  # noqa: SIM905
)


def formula_at(text: str, start: int, end: int) -> re.Match[str] | None:
    found = FORMULA.match(text, start, end)
    return found if found and _is_latex(latex_of(found), found.lastgroup) else None


def latex_of(formula: re.Match[str]) -> str:
    return formula[formula.lastgroup or 0].strip()


def formulas_in(text: str) -> Iterator[range]:
    end = 0
    for opening in OPENING.finditer(text):
        if opening.start() >= end and (found := formula_at(text, opening.start(), len(text))):
            end = found.end()
            yield range(*found.span())


def formula(state: StateInline, silent: bool) -> bool:
    if not (found := formula_at(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        token = state.push("formula", "math", 0)
        token.content = latex_of(found)
        token.info = "block" if found.lastgroup in ("square", "double") else "inline"
    state.pos = found.end()
    return True


def formula_lines(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """Keeps a formula in one paragraph, though a line of it may look like a list or a heading."""
    start = state.bMarks[first] + state.tShift[first]
    closing = CLOSINGS.get(state.src[start : start + 2])
    if not closing or state.is_code_block(first):
        return False
    for last in range(first, min(first + LINES, end)):
        if state.sCount[last] < state.blkIndent and not state.isEmpty(last):
            return False
        if closing in state.src[max(state.bMarks[last], start + 2) : state.eMarks[last]]:
            break
    text = state.getLines(first, last + 1, state.blkIndent, False).strip()
    if last == first or not formula_at(text, 0, len(text)):
        return False
    if not silent:
        state.push("paragraph_open", "p", 1)
        inline = state.push("inline", "", 0)
        inline.content, inline.children = text, []
        state.push("paragraph_close", "p", -1)
        state.line = last + 1
    return True


def _is_latex(body: str, delimiter: str | None) -> bool:
    """Dollar signs also stand by amounts, and a backslash may only escape a bracket."""
    is_sentence = bool(SENTENCE.search(COMMAND.sub("#", body)))
    is_typeset = bool(TYPESETTING.search(body))
    is_algebra = bool(OPERATOR.search(body) or VARIABLE.fullmatch(body))
    if delimiter == "single":
        return not is_sentence and (is_typeset or (is_algebra and bool(ALGEBRA_START.match(body))))
    return is_typeset or is_algebra or (delimiter == "round" and bool(body) and not is_sentence)


def mathml(latex: str, display: str) -> str | None:
    """None if it cannot be drawn."""
    from latex2mathml.converter import convert_to_element

    if DEFINITION.search(latex):
        return None
    # A model means per cent, and never a comment that hides the rest of the line.
    latex = ALIGNED.sub(r"\1{align*}", PERCENT.sub(r"\\%", latex))
    try:
        return THOUSANDS.sub(",", _written(convert_to_element(latex, display=display)))
    except Exception:  # Its errors share no base class, and some are Python's own.
        return None


def _written(element: Element) -> str:
    """The converter's own output leaves `\\text{<script>}` unescaped."""
    tag = element.tag if TAG.fullmatch(element.tag) else "mrow"
    attributes = "".join(
        f' {name}="{escape(value)}"' for name, value in element.items() if name in ATTRIBUTES
    )
    text = escape(ESCAPED.sub(r"\1", unescape(element.text or "")))
    return f"<{tag}{attributes}>{text}{''.join(map(_written, element))}</{tag}>"
