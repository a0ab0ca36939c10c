import datetime
from decimal import Decimal
from typing import NamedTuple


class Scan(NamedTuple):
    """What a receipt says. An unsure field is empty or None."""

    merchant: str
    date: datetime.date | None
    total: Decimal | None
    currency: str  # An ISO 4217 code.
    category: str  # One of transport, lodging, meals and supplies.
    preview: bytes  # An upright JPEG without metadata.
    is_receipt: bool
