from datetime import date
from decimal import Decimal

import pytest
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from conversations.erasure import purging
from conversations.features.ledger.models import Account, Overlap, Statement, Transaction
from conversations.features.ledger.reading.statement import Reading, Row
from conversations.features.ledger.storing import importing, undoing, writing
from conversations.files.errors import Unreadable
from tests.features.ledger.conftest import store

COFFEE = ("2025-03-03", "-4.50", "CORNER CAFE")
MARCH = [("2025-03-01", "-900", "RENT"), COFFEE, COFFEE, ("2025-03-09", "2000", "SALARY")]
LATER = ("2025-03-20", "-30", "TESCO")


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(writing, "ROWS_PER_BATCH", 2)
    monkeypatch.setattr(undoing, "ROWS_PER_BATCH", 2)


def held(user):
    rows = Transaction.objects.owned_by(user.pk)
    return sorted((str(row.date), row.amount, row.description) for row in rows)


def as_held(rows):
    return sorted((day, Decimal(amount), text) for day, amount, text in rows)


def reading_of(rows, account=""):
    return Reading(
        [Row(date.fromisoformat(d), a, "USD", t, account) for d, a, t in as_held(rows)], "x"
    )


def test_an_overlap_adds_no_duplicates_and_equal_coffees_stay(user, add_rows):
    add_rows(*MARCH)

    assert add_rows(COFFEE, COFFEE, COFFEE, LATER).added == 2
    assert held(user) == as_held([*MARCH, COFFEE, LATER])


def test_equal_rows_of_other_accounts_currencies_and_users_stay(add_rows, outsider):
    add_rows(*MARCH)

    assert add_rows(*MARCH, account="Joint").added == 4
    assert add_rows(*MARCH, account="", currency="EUR").added == 4
    assert store(outsider, *MARCH).added == 4
    assert add_rows(*MARCH, account="joint").added == 0


def test_account_numbers_keep_accounts_apart(add_rows):
    added = [add_rows(*MARCH, account="", number=n).added for n in ["12 34", "5678", "1234"]]

    assert added == [4, 4, 0]


def test_another_format_of_one_account_is_known_by_its_rows(user, add_rows):
    add_rows(*MARCH, account="", layout="csv")
    reworded = [(day, amount, f"POS {text} 77") for day, amount, text in [*MARCH, LATER]]

    assert add_rows(*reworded, account="", layout="ofx", number="1234").added == 1
    assert user.accounts.get().number == "1234"


def test_one_equal_row_does_not_make_two_banks_one_account(add_rows):
    add_rows(*MARCH, account="", layout="one bank")

    assert add_rows(COFFEE, LATER, account="", layout="another").added == 2


def test_in_one_format_an_equal_amount_elsewhere_is_a_new_row(add_rows):
    add_rows(COFFEE)

    assert add_rows(("2025-03-03", "-4.50", "BUS")).added == 1


def test_a_file_of_two_accounts_fills_both(user):
    rows = reading_of(MARCH, "111").rows + reading_of(MARCH, "222").rows

    assert importing.store(user.pk, Reading(rows, "x"), "both.ofx").added == 8
    assert sorted(user.accounts.values_list("name", flat=True)) == ["111", "222"]


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sets(st.integers(1, 7), min_size=1), min_size=2, max_size=4), st.randoms())
def test_undoing_in_any_order_leaves_what_the_other_statements_have(user, files, random):
    def rows_on(days):
        return [(f"2025-03-0{day}", "-4.50", "CORNER CAFE") for day in days for _ in "ab"]

    with transaction.atomic():
        left = [(store(user, *rows_on(days)), days) for days in files]
        random.shuffle(left)
        while left:
            assert held(user) == as_held(rows_on(set().union(*(days for _, days in left))))
            undoing.undo(left.pop()[0])
        for table in [Transaction, Overlap, Statement, Account]:
            assert not table._base_manager.exists()


def test_nothing_shows_until_all_is_stored(user):
    seen = []

    def look(percent):
        seen.append((Transaction.objects.count(), held(user), Statement.objects.count()))

    importing.store(user.pk, reading_of(MARCH), "a.csv", progress=look)

    assert seen[-1] == (4, [], 0)
    assert held(user) == as_held(MARCH)


@pytest.mark.parametrize("ending", [OSError, SystemExit])
def test_an_import_that_fails_or_dies_leaves_nothing(user, add_rows, ending):
    def fail(percent):
        if Transaction.objects.exists():
            raise ending

    with pytest.raises(ending):
        importing.store(user.pk, reading_of(MARCH), "a.csv", account="Checking", progress=fail)

    assert held(user) == []
    statement = add_rows(*MARCH)
    assert statement.added == 4
    undoing.undo(statement)
    assert not Transaction.objects.exists()


def test_an_import_that_another_overtakes_plans_again(user, monkeypatch):
    split = importing.duplicates.split

    def overtake(*arguments):
        monkeypatch.setattr(importing.duplicates, "split", split)
        planned = split(*arguments)
        store(user, COFFEE, LATER)
        return planned

    monkeypatch.setattr(importing.duplicates, "split", overtake)

    assert store(user, *MARCH).added == 3
    assert held(user) == as_held([*MARCH, LATER])


def test_an_amount_too_large_to_store_is_refused(add_rows):
    with pytest.raises(Unreadable, match="too large"):
        add_rows(COFFEE, ("2025-03-04", "1e19", "A REFERENCE"))


def test_the_ledger_goes_with_the_account(user, add_rows):
    add_rows(*MARCH)
    add_rows(*MARCH)

    purging.delete_account(user)

    assert not any(t._base_manager.exists() for t in [Transaction, Overlap, Statement, Account])
