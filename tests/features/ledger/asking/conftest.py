from datetime import date

import pytest

from conversations.models import Profile

TODAY = date(2025, 6, 10)
ROWS = [
    ("2025-03-01", "-1450", "OAKWOOD APARTMENTS RENT"),
    ("2025-03-04", "-4.50", "STARBUCKS 123"),
    ("2025-03-04", "-4.50", "STARBUCKS 123"),
    ("2025-03-09", "-60.25", "SAFEWAY 22"),
    ("2025-03-12", "-30", "SHELL OIL 77"),
    ("2025-03-25", "3000", "ACME PAYROLL"),
    ("2025-04-01", "-1450", "OAKWOOD APARTMENTS RENT"),
    ("2025-04-07", "-5.25", "STARBUCKS 123"),
    ("2025-04-11", "-80", "SAFEWAY 22"),
    ("2025-04-25", "3000", "ACME PAYROLL"),
    ("2025-05-01", "-1450", "OAKWOOD APARTMENTS RENT"),
    ("2025-05-19", "-900", "MARRIOTT HOTEL LAS VEGAS"),
    ("2025-05-31", "-20", "SAFEWAY 22"),
]


@pytest.fixture(autouse=True)
def today(monkeypatch):
    monkeypatch.setattr(Profile, "today", lambda profile: TODAY)


@pytest.fixture
def ledger(add_rows):
    return add_rows(*ROWS)


@pytest.fixture
def say(ask, model, conversation):
    """To a small model, whose replies to the ledger's calls are written by code."""
    model.parameters = 1_700_000_000
    return lambda text, *replies: ask(conversation, text, *replies)
