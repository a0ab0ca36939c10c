"""LaTeX as MathML, which browsers draw with no script and no font of ours."""

import re
from html import escape, unescape
from xml.etree.ElementTree import Element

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
