"""What a foreign amount came to at home."""

import re

from conversations.finance.currencies import codes_for
from conversations.finance.figures import Kind, find_figures
from conversations.intent.mentions import PAUSE

from .cues import CUES, says
from .expense import things_in

RATE = re.compile(
    r"(?:\b(?:at|with) )?(?:\b(?:an?|the) )?\b(?P<plainly>exchange |fx |conversion |wechsel)?"
    r"(?:rate|kurs|taux)(?: of| was| is| de|:)? ?(?P<rate>\d+[.,]\d+)",
    re.IGNORECASE,
)


def conversion_in(text: str) -> tuple[dict[str, str], str]:
    """The card's fields for it, and the text without it."""
    fields = {}
    if found := RATE.search(text):
        rest = text[: found.start()] + text[found.end() :]
        # Or else it is the price, as in "hotel rate 89.50".
        if found["plainly"] or find_figures(rest) or not things_in(rest):
            fields["exchange_rate"], text = found["rate"].replace(",", "."), rest
    marked = [each for each in find_figures(text) if each.kind == Kind.AMOUNT and each.signs]
    if len(marked) == 2 and "added" not in CUES.names_in(text, "expense"):
        paid, charged = marked
        between = text[paid.end : charged.start]
        differ = set(codes_for(paid.signs)).isdisjoint(codes_for(charged.signs))
        if differ and (says(text[paid.end :], "card") or between.strip() in ("(", "=")):
            pauses = [pause.start() for pause in PAUSE.finditer(between)] or [0]
            fields["charged"] = charged.text
            text = text[: paid.end + pauses[-1]] + text[charged.end :].lstrip(")")
    return fields, text
