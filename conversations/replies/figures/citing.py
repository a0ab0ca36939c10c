"""Which passages of files a reply drew on. A small model cannot be trusted to say."""

from collections.abc import Collection, Sequence

from conversations.memory.notes import Quotation
from conversations.memory.reading.words import terms
from conversations.replies.figures.matching import Pointer

FEWEST_TERMS = 3


def cited(reply: str, sent: Sequence[Quotation], linked: Collection[Pointer]) -> list[Quotation]:
    """One for each page: those that gave it a figure or further words, or else the best match."""
    unexplained = set(terms(reply)) if sent else set()
    shared = {each: unexplained.intersection(terms(each.text)) for each in sent}
    has_figure = {each: Pointer(each.kind, each.id) in linked for each in sent}
    pages: dict[tuple[str, int], Quotation] = {}
    for each in sorted(sent, key=lambda each: (not has_figure[each], -len(shared[each]))):
        if has_figure[each] or len(shared[each] & unexplained) >= FEWEST_TERMS:
            pages.setdefault((each.file, each.page), each)
            unexplained -= shared[each]
    return sorted(pages.values()) or list(sent[:1])
