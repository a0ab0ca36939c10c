"""Holding the arguments that a model wrote against the user's own words."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal

from conversations.finance.currencies import codes_for, find_currencies
from conversations.finance.dates import find_dates, parse_date
from conversations.finance.figures import Kind, find_figures
from conversations.finance.spelling import Unclear
from conversations.intent.expenses import expense_in
from conversations.intent.filling import Filling, Given
from conversations.intent.reading import read, sources
from conversations.intent.recipes import Slot
from conversations.intent.words import Words

CLOSE_ENOUGH = Decimal("0.01")


def checked_sum(written: Filling, words: Words, last: Filling | None) -> Filling:
    """With only the values that the user gave, or that are on the `last` card."""
    known = list(_known(written, words, last))
    given = {
        slot.name: found
        for slot in written.slots
        if slot.name in written.given
        and (found := _match(slot, written.given[slot.name].value, known))
    }
    return replace(written, given=given)


def checked_expense(written: dict[str, str], words: Words) -> dict[str, str]:
    """Without an amount, a currency or a date that the user never gave."""
    finders = {"amount": _amounts, "currency": _currencies, "date": _dates}
    fields = {
        name: next(finders[name](text, words), "") if name in finders else text
        for name, text in written.items()
    }
    return {name: text for name, text in fields.items() if text}


def _known(written: Filling, words: Words, last: Filling | None) -> Iterator[tuple[Kind, Given]]:
    """The likeliest source first."""
    for filling in filter(None, [read(written.recipe, words)[0], last]):
        for slot in filling.slots:
            if slot.name in filling.given:
                yield slot.kind, filling.given[slot.name]
    for _, mentions, remembered in [("", words.all_mentions, False), *sources(words)]:
        for mention in mentions:
            given = replace(Given.of(mention), remembered=remembered)
            yield mention.kind, given
            if mention.is_small_number:
                yield Kind.RATE, given
                yield Kind.TERM, given
                yield Kind.TERM, replace(given, value=given.value * 12)


def _match(slot: Slot, value: Decimal, known: list[tuple[Kind, Given]]) -> Given | None:
    # Models write 0.0575 for 5.75%, and 360 years for 360 months.
    slips = {Kind.RATE: [value * 100], Kind.TERM: [value / 12, value * 12], Kind.AMOUNT: []}
    for meant in [value, *slips[slot.kind]]:
        for kind, given in known:
            if kind == slot.kind and abs(given.value - meant) < CLOSE_ENOUGH:
                return given
    return None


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
