"""Drawing a turn: its Markdown, where its figures came from, and what was remembered."""

from collections.abc import Sequence
from typing import Any

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from conversations.markup.rendering import Mark, markdown, marked
from conversations.models import Message
from conversations.replies.figures import CheckedFigure
from conversations.web.increments import poll_address

PAUSE_SECONDS = (2, 3, 5, 10, 20, 40)

register = template.Library()
register.filter(markdown)
register.simple_tag(poll_address)


@register.filter
def with_figures(reply: Message) -> SafeString:
    return marked(reply.content, [_mark(figure) for figure in reply.figures])


def _mark(figure: CheckedFigure) -> Mark:
    if citation := figure.source or figure.contradicts:
        opening = format_html(
            '<a class="figure {}" href="{}" title="{}: {}" data-source>',
            "sourced" if figure.source else "contradicted",
            *(citation.address, origin(figure), citation.quote),
        )
        return Mark(figure.start, figure.end, opening, "</a>")
    opening = format_html('<span class="figure unchecked" title="{}">', origin(figure))
    return Mark(figure.start, figure.end, opening, "</span>")


@register.filter
def origin(figure: CheckedFigure) -> str:
    if citation := figure.source:
        return citation.source.label
    if figure.contradicts:
        return "The card differs"
    return "The model's own, and unchecked" if figure.is_models_own else "No source to show"


@register.filter
def by_source(figures: Sequence[CheckedFigure]) -> list[tuple[CheckedFigure, str]]:
    """One figure for each quotation, with the text of all that share it. The unchecked are last."""
    groups: dict[tuple[str, str], list[CheckedFigure]] = {}
    for figure in sorted(figures, key=lambda figure: (not figure.contradicts, not figure.source)):
        citation = figure.source or figure.contradicts
        groups.setdefault((origin(figure), citation.quote if citation else ""), []).append(figure)
    return [
        (group[0], " · ".join(dict.fromkeys(figure.text for figure in group)))
        for group in groups.values()
    ]


@register.filter
def contradictions(figures: Sequence[CheckedFigure]) -> list[tuple[CheckedFigure, str]]:
    return by_source([figure for figure in figures if figure.contradicts])


@register.filter
def any_unchecked(figures: Sequence[CheckedFigure]) -> bool:
    return any(figure.is_models_own and not figure.contradicts for figure in figures)


@register.inclusion_tag("chat/turn.html#check", takes_context=True)
def next_check(context: template.Context, question: Message) -> dict[str, Any]:
    made = context.get("checks") or 0
    if made >= len(PAUSE_SECONDS):
        return {}
    return {"question": question, "checks": made + 1, "pause": PAUSE_SECONDS[made]}
