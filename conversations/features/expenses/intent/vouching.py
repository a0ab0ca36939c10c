"""Holding what a model wrote against what the user said."""

from collections.abc import Iterator
from contextlib import suppress

from conversations.finance.currencies import codes_for, find_currencies
from conversations.finance.dates import find_dates, parse_date
from conversations.finance.figures import Kind, find_figures
from conversations.finance.spelling import Unclear
from conversations.intent.words import Words

from .expense import expense_in


def checked_expense(written: dict[str, str], words: Words) -> dict[str, str]:
    """Without an amount, a currency or a date that the user never gave."""
    finders = {"amount": _amounts, "currency": _currencies, "date": _dates}
    fields = {
        name: next(finders[name](text, words), "") if name in finders else text
        for name, text in written.items()
    }
    return {name: text for name, text in fields.items() if text}


def _amounts(written: str, words: Words) -> Iterator[str]:
    """In the user's spelling, so that no currency comes with it that the user did not name."""
    meant = {reading for figure in find_figures(written) for reading in figure.readings}
    worked_out = expense_in(words)
    for text in [worked_out.fields.get("amount", "") if worked_out else "", *words.said]:
        for figure in find_figures(text):
            if figure.kind == Kind.AMOUNT and meant.intersection(figure.readings):
                yield figure.text


def _currencies(written: str, words: Words) -> Iterator[str]:
    meant = set(codes_for([written]))
    for text in words.said:
        signs = [sign for figure in find_figures(text) for sign in figure.signs]
        for sign in [*signs, *(text[hit.start : hit.end] for hit in find_currencies(text))]:
            if meant.intersection(codes_for([sign])):
                yield sign


def _dates(written: str, words: Words) -> Iterator[str]:
    meant = None
    with suppress(Unclear):
        meant = parse_date(written, words.today)
    for text in words.said:
        for day in find_dates(text, words.today):
            if meant in day.readings:
                yield day.text
        if written.casefold() in text.casefold():
            yield written
