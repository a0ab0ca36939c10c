from datetime import date
from typing import NamedTuple


class Entry(NamedTuple):
    """A stored row, light enough to hold a whole ledger of."""

    id: int
    account_id: int
    date: date
    mills: int
    currency: str
    payee: str
    guess: str
    transfer_odds: int
    merchant: str
    category: str
