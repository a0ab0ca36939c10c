"""Transfers, rules and recurring charges, which follow each change."""

from datetime import date, timedelta

import pytest

from conversations.errors import Refused
from conversations.features.ledger.models import Transaction
from conversations.features.ledger.storing import correcting, undoing
from tests.features.ledger.conftest import store


def categories(user):
    return list(
        Transaction.objects.owned_by(user.pk).order_by("pk").values_list("category", flat=True)
    )


def monthly(text, *prices):
    return [(date(2025, month, 5), f"-{price}", text) for month, price in enumerate(prices, 1)]


def charges(user):
    found = user.recurring_charges.order_by("merchant", "mills")
    return list(found.values_list("merchant", "period", "mills", "earlier_mills", "has_ended"))


def test_a_transfer_is_not_spending_until_its_other_end_is_undone(user, add_rows):
    add_rows(
        ("2025-03-01", "-500", "ONLINE TRANSFER 881"), ("2025-03-02", "-500", "ONLINE TRANSFER 9")
    )
    other = add_rows(("2025-03-02", "500", "DEPOSIT"), account="Joint")
    assert categories(user) == ["other", "transfer", "transfer"]

    undoing.undo(other)

    assert categories(user) == ["other", "other"]


def test_paying_off_ones_own_card_is_not_spending(user, add_rows):
    add_rows(("2025-03-20", "-80", "BIGBANK EPAY 4411"))
    add_rows(
        ("2025-03-02", "-80", "TESCO"),
        ("2025-03-22", "80", "PAYMENT"),
        account="Visa",
        is_card=True,
    )

    assert [row.merchant for row in Transaction.objects.owned_by(user.pk).spending()] == ["Tesco"]


@pytest.mark.parametrize(
    ("out", "into", "where"),
    [
        ("TRANSFER", ("2025-03-01", "500", "TRANSFER"), {}),
        ("TRANSFER", ("2025-03-01", "500", "TRANSFER", "EUR"), {"account": "Joint"}),
        ("TRANSFER", ("2025-03-12", "500", "TRANSFER"), {"account": "Joint"}),
        ("TRANSFER", ("2025-03-01", "500", "ACME PAYROLL"), {"account": "Joint"}),
        ("RENT TRANSFER", ("2025-03-01", "500", "TRANSFER"), {"account": "Joint"}),
        ("PLUMBER", ("2025-03-01", "500", "A FRIEND"), {"account": "Joint"}),
    ],
)
def test_an_equal_amount_alone_is_no_transfer(user, add_rows, out, into, where):
    add_rows(("2025-03-01", "-500", out))
    add_rows(into, **where)

    assert "transfer" not in categories(user)


def test_a_correction_is_a_rule_for_past_and_future_rows_until_removed(user, add_rows, outsider):
    add_rows(*monthly("BEAN THERE 0042", 4, 5), ("2025-02-20", "900", "BEAN THERE - PAYROLL"))
    store(outsider, *monthly("BEAN THERE 0042", 4))

    correcting.correct(user.transactions.earliest("pk"), category="coffee")
    correcting.correct(user.transactions.earliest("pk"), merchant="The Bean")
    add_rows(("2025-04-01", "-6", "SQ *BEAN THERE 0077"))

    assert categories(user) == ["coffee", "coffee", "income", "coffee"]
    assert user.transactions.filter(merchant="The Bean").count() == 3
    assert categories(outsider) == ["other"]

    correcting.remove(user.ledger_rules.get())

    assert categories(user) == ["other", "other", "income", "other"]
    assert {row.merchant for row in user.transactions.all()} == {"Bean There"}


def test_a_rule_stands_over_a_transfer_that_was_found(user, add_rows):
    add_rows(("2025-03-01", "-500", "TRANSFER TO A FRIEND"))
    add_rows(("2025-03-01", "500", "DEPOSIT"), account="Joint")

    correcting.correct(user.transactions.earliest("pk"), category="housing")

    assert categories(user) == ["housing", "income"]


def test_money_out_cannot_become_income(user, add_rows):
    add_rows(*monthly("PLUMBER", 50))

    with pytest.raises(Refused, match="not income"):
        correcting.correct(user.transactions.get(), category="income")


def test_recurring_charges_are_found_with_their_rises(user, add_rows):
    weeks = [date(2025, 1, 1) + timedelta(weeks=n) for n in range(26)]
    add_rows(
        *monthly("NETFLIX.COM", 15, 15, 15, 15, 18, 18),
        *monthly("IRON GYM", 30, 30, 30),
        *monthly("CITY POWER", 61, 75, 52, 58, 49, 70),
        *monthly("APPLE.COM/BILL", 3, 3, 3, 3, 3, 3),
        *monthly("APPLE.COM/BILL", 11, 11, 11, 11, 11, 11),
        *monthly("AMAZON", 12, 80, 33, 7, 150, 21),
        *[(day, "-4.50", "STARBUCKS") for day in weeks],
    )

    assert charges(user) == [
        ("Apple", "month", 3000, None, False),
        ("Apple", "month", 11000, None, False),
        ("City Power", "month", 70000, None, False),
        ("Iron Gym", "month", 30000, None, True),
        ("Netflix", "month", 18000, 15000, False),
    ]
    assert user.recurring_charges.get(merchant="Netflix").rose_on == date(2025, 5, 5)


def test_recurring_charges_follow_a_correction_and_an_undo(user, add_rows):
    statement = add_rows(*monthly("XYZ MEDIA", 9, 9, 9))

    correcting.correct(user.transactions.first(), merchant="The Paper")
    assert charges(user) == [("The Paper", "month", 9000, None, False)]

    undoing.undo(statement)
    assert charges(user) == []
