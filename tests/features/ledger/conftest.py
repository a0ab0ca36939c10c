from datetime import date
from decimal import Decimal

import pytest

from conversations.features.ledger.reading.statement import Reading, Reconciliation, Row
from conversations.features.ledger.storing import importing


def store(owner, *rows, account="Checking", currency="USD", closing=None, number="", **reading):
    """Import rows such as ("2025-03-01", "-4.50", "STARBUCKS 123"), and give the statement.

    A fourth value is the row's own currency. `is_card` and `layout` go to the `Reading`.
    """
    read = [
        Row(date.fromisoformat(str(day)), Decimal(amount), (*own, currency)[0], text, number)
        for day, amount, text, *own in rows
    ]
    if closing is not None:
        reading["reconciliation"] = Reconciliation(True, "The balances agree.", Decimal(closing))
    reading = Reading(read, **{"layout": "plain", **reading})
    return importing.store(owner.pk, reading, "statement.csv", account=account)


@pytest.fixture
def add_rows(user):
    """`store`, for `user`."""
    return lambda *rows, **options: store(user, *rows, **options)
