"""Showing where a reply's figures came from."""

from collections.abc import Sequence

from django import template
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString

from conversations.models import Claim, Fact, Message
from conversations.replies.figures import CheckedFigure, Citation, SourceKind
from conversations.templatetags.markdown import Mark, marked

register = template.Library()

ORIGINS = {
    SourceKind.MESSAGE: "You said",
    SourceKind.FACT: "Remembered",
    SourceKind.CALCULATION: "On the card",
    SourceKind.CLAIM: "On the claim",
}


@register.filter
def with_figures(reply: Message) -> SafeString:
    return marked(reply.content, [_mark(figure) for figure in reply.figures])


def _mark(figure: CheckedFigure) -> Mark:
    if citation := figure.source or figure.contradicts:
        opening = format_html(
            '<a class="figure {}" href="{}" title="{}: {}" data-source>',
            "sourced" if figure.source else "contradicted",
            *(address(citation), origin(figure), citation.quote),
        )
        return Mark(figure.start, figure.end, opening, "</a>")
    opening = format_html('<span class="figure unchecked" title="{}">', origin(figure))
    return Mark(figure.start, figure.end, opening, "</span>")


@register.filter
def origin(figure: CheckedFigure) -> str:
    if figure.source:
        return ORIGINS[figure.source.kind]
    if figure.contradicts:
        return "The card differs"
    return "The model's own, and unchecked" if figure.is_models_own else "No source to show"


@register.filter
def address(citation: Citation) -> str:
    """With the id of the source's element, which may already be on the page."""
    row, message_id = citation.row, citation.message_id
    if isinstance(row, Claim):
        return f"{row.get_absolute_url()}#claim-{row.pk}"
    if isinstance(row, Fact) and not message_id:
        return reverse(
            "memory", query={"assistant": row.assistant.slug}, fragment=f"subject-{row.pk}"
        )
    is_card = citation.kind is SourceKind.CALCULATION
    element = f"calculation-{row.pk}" if is_card else f"message-{message_id}"
    if message_id:
        return reverse("message", args=[message_id], fragment=element)
    return reverse("conversation", args=[citation.conversation_id], fragment=element)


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
