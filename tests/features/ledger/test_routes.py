import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from conversations.accounts import access
from conversations.features.ledger.models import Layout
from conversations.features.ledger.selection import Selection
from conversations.features.ledger.storing import correcting
from tests.features.ledger.test_reader import UNCLEAR
from tests.support.files import reading_files
from tests.transfer.conftest import exported

API = "/api/advisor"
ROWS = [
    ("2025-03-01", "-4.50", "STARBUCKS 12"),
    ("2025-03-15", "-30", "<b>PIZZA</b> PLACE"),
    ("2025-03-20", "2000", "SALARY"),
    ("2025-04-02", "-500", "STARBUCKS 99", "JPY"),
]


def client_of(user):
    client = Client(headers={"Authorization": f"Bearer {access.create_token(user, 'test')}"})
    client.force_login(user)
    return client


@pytest.fixture
def client(user):
    return client_of(user)


def post(client, **options):
    return client.post(
        f"{API}/statements", {"file": SimpleUploadedFile("a.csv", UNCLEAR), **options}
    )


def test_a_statement_is_asked_about_added_listed_and_undone(transactional_db, user, client):
    with reading_files():
        asked = post(client)
        added = post(
            client,
            dateOrder="dd/mm/yyyy",
            currency="£",
            sign="Negative",
            columns='{"date": 1, "description": 2, "amount": 3}',
        )

    assert (asked.status_code, asked.json()["needs"]) == (422, ["dateOrder", "currency"])
    assert added.status_code == 201
    wanted = {"rows": 2, "added": 2, "skipped": [], "net": "1995.50", "currency": "GBP"}
    assert added.json().items() >= {**wanted, "first": "2025-04-03", "last": "2025-06-05"}.items()
    (listed,) = client.get(f"{API}/statements").json()["statements"]
    assert client.delete(f"{API}/statements/{listed['statementId']}").status_code == 204
    assert (user.transactions.count(), user.files.count()) == (0, 0)


@pytest.mark.parametrize("name", ["dateOrder", "currency", "sign", "columns"])
def test_a_bad_option_is_named_and_nothing_is_stored(user, client, name):
    response = post(client, **{name: "whatever"})

    assert (response.status_code, response.json()["detail"].split(":")[0]) == (422, name)
    assert not user.files.exists()


@pytest.mark.parametrize(
    ("filters", "amounts"),
    [
        ({"from": "", "q": ""}, ["-500", "2000.00", "-30.00", "-4.50"]),
        ({"from": "15 March 2025", "to": " 2025/3/20"}, ["2000.00", "-30.00"]),
        ({"q": "starbucks\0", "currency": "yen"}, ["-500"]),
        ({"category": "Eating out", "account": "checking"}, ["-30.00"]),
        ({"flow": "income"}, ["2000.00"]),
        ({"q": "%"}, []),
    ],
)
def test_filters_are_read_as_people_type_them(client, add_rows, filters, amounts):
    add_rows(*ROWS)

    found = client.get(f"{API}/transactions", filters).json()["transactions"]

    assert [row["amount"] for row in found] == amounts


def test_an_amount_bounds_rows_in_and_out(client, add_rows):
    add_rows(*(("2025-03-01", amount, "SHOP") for amount in ["-50", "-60", "70", "-1200"]))

    found = client.get(f"{API}/transactions", {"over": "$50", "under": "1,200.00"}).json()

    assert {row["amount"] for row in found["transactions"]} == {"-60.00", "70.00"}


@pytest.mark.parametrize(
    ("filters", "words"),
    [
        ({"from": "03/04/2025"}, "Say which"),
        ({"from": "2025-04-01", "to": "2025-03-01"}, "Swap"),
        ({"over": "50", "under": "$20"}, "Nothing is over 50"),
        ({"over": "9,000,000,000,000"}, "large"),
        ({"category": "sweets"}, "Choose one of"),
    ],
)
def test_an_unclear_filter_says_why(client, filters, words):
    assert words in client.get(f"{API}/transactions", filters).json()["detail"]
    assert words in client.get(reverse("transactions"), filters).text


def test_pages_of_rows_miss_none(client, add_rows):
    add_rows(*ROWS * 40)

    first = client.get(f"{API}/transactions").json()
    second = client.get(f"{API}/transactions", {"cursor": first["next"]}).json()

    assert len({row["id"] for row in first["transactions"] + second["transactions"]}) == 160
    assert "Page 4 of 4" in client.get(reverse("transactions"), {"page": 4}).text


def test_a_selections_page_totals_each_currency_and_escapes(client, add_rows):
    add_rows(*ROWS)

    page = client.get(Selection(flow="spending", first="2025-03-01").get_absolute_url()).text

    assert all(words in page for words in ["3 rows", "-34.50 USD", "-500 JPY", "&lt;b&gt;PIZZA"])


def test_a_row_is_corrected_by_the_api_or_the_page(user, client, add_rows):
    add_rows(*ROWS)
    row = user.transactions.earliest("pk")

    changed = client.patch(
        f"{API}/transactions/{row.pk}", {"category": "Travel"}, "application/json"
    )
    client.post(reverse("correct_transaction", args=[row.pk]), {"merchant": "Treats"})

    assert changed.json()["category"] == "travel"
    assert user.transactions.filter(merchant="Treats", category="travel").count() == 2
    assert "Counted as Travel" in client.get(reverse("statements")).text


def test_an_account_is_renamed_but_not_to_anothers_name(client, add_rows):
    account = add_rows(*ROWS).account
    add_rows(*ROWS, account="Joint")
    address = reverse("rename_account", args=[account.pk])

    assert client.post(address, {"name": "joint"}).status_code == 422
    client.post(address, {"name": "Everyday"})

    assert add_rows(*ROWS, account="Everyday").added == 0


def test_another_users_ledger_is_not_found(user, outsider, add_rows):
    statement, row = add_rows(*ROWS), user.transactions.first()
    correcting.correct(row, category="travel")
    other = client_of(outsider)
    objects = {
        "correct_transaction": row,
        "undo_statement": statement,
        "ask_about_statement": statement,
        "rename_account": statement.account,
        "remove_rule": user.ledger_rules.get(),
        "forget_layout": Layout.objects.create(owner=user),
    }

    answers = [other.post(reverse(name, args=[each.pk])) for name, each in objects.items()]
    answers.append(other.delete(f"{API}/statements/{statement.pk}"))
    answers.append(other.patch(f"{API}/transactions/{row.pk}", {}, "application/json"))

    assert {answer.status_code for answer in answers} == {404}
    assert other.get(f"{API}/transactions").json()["transactions"] == []
    assert "Checking" not in other.get(reverse("statements")).text


def test_the_ledger_is_exported(user, add_rows):
    add_rows(*[(f"2025-0{month}-01", "-9.99", "NETFLIX") for month in "123"], closing="70.03")
    correcting.correct(user.transactions.first(), merchant="Films")
    Layout.objects.create(owner=user, digest="plain", currencies=["USD"])

    file = exported(user)

    assert [row["amount"] for row in file["transactions"]] == ["-9.99"] * 3
    assert file["accounts"][0]["name"] == "Checking"
    assert file["statements"][0]["closingBalance"] == "70.03"
    assert (
        file["recurringCharges"][0]["merchant"] == file["merchantRules"][0]["merchant"] == "Films"
    )
    assert file["statementLayouts"][0]["currencies"] == ["USD"]
