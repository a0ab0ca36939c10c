import pytest

from conversations.models import Assistant
from conversations.services import memory


@pytest.fixture
def client(client, user):
    client.force_login(user)
    return client


@pytest.fixture
def remember(user):
    finance = Assistant.objects.get(slug="finance")
    return lambda subject, value: memory.add_fact(user, finance, subject, value)


@pytest.fixture
def checking(add_rows):
    """Import a whole month of 2025, with 3,000 of pay and 1,000 of rent."""

    def checking(month, *others, groceries=200, **options):
        return add_rows(
            (f"2025-{month:02}-01", "-1000", "RENT PAYMENT"),
            (f"2025-{month:02}-12", f"-{groceries}", "CORNER SUPERMARKET"),
            (f"2025-{month:02}-28", "3000", "ACME PAYROLL"),
            *others,
            **options,
        )

    return checking


@pytest.fixture
def visa(add_rows):
    """Import a whole month of a card, with a payment and 50 of interest."""

    def visa(month, closing, paid=300, account="Visa"):
        return add_rows(
            (f"2025-{month:02}-02", str(paid), "PAYMENT THANK YOU"),
            (f"2025-{month:02}-28", "-50", "INTEREST CHARGE"),
            account=account,
            closing=closing,
            is_card=True,
        )

    return visa
