from datetime import date
from typing import NamedTuple

NUMBERS = 5
"""How many fields come before the texts."""


class Entry(NamedTuple):
    """A stored row, light enough to hold a whole ledger of."""

    id: int
    account_id: int
    date: date
    mills: int
    transfer_odds: int
    currency: str
    payee: str
    guess: str
    merchant: str
    category: str
