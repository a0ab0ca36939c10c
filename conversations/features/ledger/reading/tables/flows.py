"""A table's amounts, made negative where money leaves the user."""

from decimal import Decimal
from itertools import pairwise

from conversations.features.ledger.reading.balances import either_way
from conversations.features.ledger.reading.statement import Sign
from conversations.features.ledger.reading.tables import signs
from conversations.features.ledger.reading.tables.figures import Figures
from conversations.features.ledger.reading.tables.profiles import MOST
from conversations.features.ledger.reading.tables.signs import SAMPLED, Amounts


def flows(figures: Figures, answer: Sign | None) -> tuple[Amounts | None, Sign | None]:
    """None if the sign is open. With the sign, if the file has one column that does not say."""
    entries, amounts, balances = figures.entries, figures["amount"], figures["balance"]
    if "amount" not in entries.cells:
        return signs.from_two_columns(figures["debit"], figures["credit"]), None
    if "direction" in entries.cells:
        return signs.from_direction(amounts, entries.cells["direction"]), None
    if figures.is_marked:
        return amounts, None
    if not any(amount < 0 for amount in amounts if amount):
        amounts = _as_balances_move(amounts, balances) or amounts
    sample = [None if n in entries.labels else a for n, a in enumerate(amounts[:SAMPLED])]
    sign = signs.sign_of(
        sample,
        entries.descriptions,
        answer,
        is_card=entries.names_a_card,
        adds_to_balance=either_way(sample, balances) >= MOST,
    )
    if not sign:
        return None, None
    amounts = signs.flipped(amounts) if sign == "positive" else amounts
    if "fee" in entries.cells:
        # The balances show whether a fee is part of the amount or charged on top.
        pairs = zip(amounts, figures["fee"], strict=True)
        with_fees = [a - abs(fee) if fee and a is not None else a for a, fee in pairs]
        amounts = max(amounts, with_fees, key=lambda column: either_way(column, balances))
    return amounts, sign


def _as_balances_move(sizes: Amounts, balances: Amounts) -> Amounts | None:
    """Amounts without signs, which a balance follows both up and down."""
    known = [(place, balance) for place, balance in enumerate(balances) if balance is not None]
    for order in (known, known[::-1]):
        moves: dict[int, Decimal] = {
            place: after - before
            for (_, before), (place, after) in pairwise(order)
            if abs(after - before) == sizes[place]
        }
        if len(moves) >= MOST * len(known) > 0 and min(moves.values()) < 0 < max(moves.values()):
            return [moves.get(place) for place in range(len(sizes))]
    return None
