"""From a file to the ledger, through the real parser."""

import pytest
from django.urls import reverse

from conversations.erasure import purging
from conversations.features.ledger.models import Statement
from conversations.features.ledger.reader import StatementReader
from conversations.files import reading
from conversations.models import Assistant, StoredFile
from conversations.services import conversations
from tests.support.files import upload

UNCLEAR = b"Date,Description,Amount\n03/04/2025,CORNER CAFE,-4.50\n05/06/2025,SALARY,2000.00\n"
CLEAR = (
    b"Date,Description,Amount,Currency\n2025-03-01,CORNER CAFE,-4.50,USD\n"
    b"2025-03-02,SALARY,2000.00,USD\n2025-03-03,<b>TESCO</b>,-30.00,EUR\n"
)
ANSWERS = {"dateOrder": "DMY", "currency": "EUR"}


@pytest.fixture
def page(client, user):
    client.force_login(user)
    return client


def add(user, data, **options):
    return upload(user, "bank.csv", data, kind="statement", options=options)


def answer(page, file, **fields):
    page.post(reverse("answer_file", args=[file.pk]), fields)
    reading.attend()
    file.refresh_from_db()
    return page.get(reverse("file_card", args=[file.pk])).text


def test_it_asks_once_showing_the_first_rows_and_remembers(user, outsider, page):
    file = add(user, UNCLEAR)
    assert file.question["needs"] == ["dateOrder", "currency"]
    assert "03/04/2025" in page.get(reverse("file_card", args=[file.pk])).text
    assert not user.transactions.exists()

    assert "is not one currency" in answer(page, file, dateOrder="DMY", currency="doubloons")
    assert "net of 1,995.50 EUR" in answer(page, file, currency=" euros")

    again = add(user, UNCLEAR + b"07/08/2025,TESCO,-30.00\n")
    assert (again.result["added"], again.result["last"]) == (1, "2025-08-07")
    assert "earlier answers for such files were used: EUR and day first" in again.outcome
    assert add(outsider, UNCLEAR).state == "asking"


def test_one_layout_in_two_currencies_is_then_asked_about_unless_the_account_is_named(user, page):
    add(user, UNCLEAR, account="Euros", **ANSWERS)
    mistaken = add(user, UNCLEAR, account="Pounds")

    page.post(reverse("ask_about_statement", args=[mistaken.result["statementId"]]))
    reading.attend()
    answer(page, mistaken, dateOrder="DMY", currency="GBP")

    assert sorted(user.statements.values_list("account__name", "currency")) == [
        ("Euros", "EUR"),
        ("Pounds", "GBP"),
    ]
    assert add(user, UNCLEAR).question["needs"] == ["currency"]
    assert add(user, UNCLEAR, account="pounds").result["currency"] == "GBP"


def test_answers_can_be_forgotten(user, page):
    add(user, UNCLEAR, **ANSWERS)
    assert "EUR, day first" in page.get(reverse("statements")).text

    page.post(reverse("forget_layout", args=[user.layouts.get().pk]))

    assert add(user, UNCLEAR).state == "asking"


def test_currencies_are_not_added_and_unread_rows_are_listed(user, page):
    file = add(user, CLEAR + b"2025-03-04,SMUDGED,1.2.3x,USD\n")

    assert (file.result["net"], file.result["nets"]) == (None, {"USD": "1995.50", "EUR": "-30.00"})
    assert "SMUDGED" in page.get(reverse("file_card", args=[file.pk])).text


def test_a_file_that_is_read_again_after_a_crash_counts_once(user):
    file = add(user, CLEAR)
    StoredFile.objects.update(state="queued")

    reading.attend()

    file.refresh_from_db()
    assert (file.result["added"], user.transactions.count(), Statement.even_hidden.count()) == (
        3,
        3,
        1,
    )


def test_a_statement_outlives_its_conversation(user, conversation):
    Assistant.objects.update(tools=["ask_ledger"])
    conversation.assistant.refresh_from_db()
    upload(user, "bank.csv", CLEAR, conversation=conversation)

    purging.delete_conversation(conversation)

    assert (user.files.count(), user.statements.get().transactions.count()) == (0, 3)


@pytest.mark.parametrize(("tools", "temporary"), [([], False), (["ask_ledger"], True)])
def test_it_takes_no_file_from_a_temporary_chat_or_another_assistant(user, tools, temporary):
    Assistant.objects.update(tools=tools)
    chat = conversations.start(user, temporary=temporary)

    assert not StatementReader().suits(StoredFile(owner=user, conversation=chat))
