"""A file as a statement: parsed apart, stored, and reported on."""

from collections import Counter
from typing import Any

from django.template.defaultfilters import pluralize

from conversations.files.apart import apart
from conversations.files.errors import Undecided, Unreadable
from conversations.files.reader import Outcome, Progress, Reader
from conversations.finance.money import Money
from conversations.models import StoredFile
from conversations.text import listed, storable

from .forms import DATE_ORDERS, SIGNS, StatementForm
from .models import Statement, as_decimal_string, from_mills, to_mills
from .reading.statement import Answers, Reading
from .storing import importing, layouts, undoing

PARSER = "conversations.features.ledger.reading.formats:read"
MOST_LISTED = 1000
ASK_AGAIN = "askAgain"


class StatementReader(Reader):
    kind = "statement"
    label = "a statement"
    suffixes = tuple(".csv .tsv .txt .xlsx .xls .ofx .qfx .qif .xml .sta .mt940 .940 .pdf".split())  # noqa: SIM905
    template = "ledger/file.html"

    def suits(self, file: StoredFile) -> bool:
        chat = file.conversation
        return bool(chat and not chat.temporary and "ask_ledger" in chat.assistant.tools)

    def read(self, file: StoredFile, data: bytes, progress: Progress) -> Outcome:
        if not (owner_id := file.owner_id):
            raise Unreadable("A statement is a user's own. Add it on the Statements page.")
        form = StatementForm(file.options)
        given, account = form.answers(), form.cleaned_data.get("account", "")
        remembered = {} if ASK_AGAIN in file.options else layouts.remembered(owner_id, account)
        try:
            reading: Reading = apart(PARSER, data, given, remembered)
        except Undecided as asked:
            raise Undecided(form.problems or str(asked), asked.needs, asked.shown) from None
        form.checked()
        undoing.clear_away(owner_id)
        statement = importing.store(
            owner_id, reading, file.name, account=account, file=file, progress=progress
        )
        layouts.remember(owner_id, reading.layout, file.name, given)
        earlier = remembered.get(reading.layout, Answers())
        return _outcome(statement, reading, _relied_on(earlier, given, statement))

    def undo(self, file: StoredFile) -> None:
        for statement in Statement.even_hidden.filter(file=file.pk):
            undoing.undo(statement)


def in_words(answers: Answers) -> list[str]:
    columns = [f"{role} in column {place + 1}" for role, place in answers.columns.items()]
    said = [DATE_ORDERS.get(answers.date_order or ""), SIGNS.get(answers.sign or "")]
    return [*filter(None, [answers.currency, *said]), *columns]


def _relied_on(earlier: Answers, given: Answers, statement: Statement) -> list[str]:
    has_that_currency = not given.currency and earlier.currency == statement.currency
    return in_words(
        Answers(
            None if given.date_order else earlier.date_order,
            earlier.currency if has_that_currency else "",
            None if given.sign else earlier.sign,
            {} if given.columns else earlier.columns,
        )
    )


def _outcome(statement: Statement, reading: Reading, relied_on: list[str]) -> Outcome:
    nets: Counter[str] = Counter()
    for row in reading.rows:
        nets[row.currency] += to_mills(row.amount)
    rows, duplicates = statement.rows, statement.rows - statement.added
    sums = listed([str(Money(from_mills(mills), currency)) for currency, mills in nets.items()])
    balances = reading.reconciliation
    sentences = [
        f"Read {rows:,} row{pluralize(rows)} from {statement.first} to {statement.last}, "
        f"with a net of {sums}.",
        f"Added {statement.added:,} to “{statement.account.name}”"
        + (f", and left out {duplicates:,} that you already had." if duplicates else "."),
        balances.text if balances else "The file has no balances to check against.",
    ]
    if unread := len(reading.skipped):
        sentences.append(f"{unread:,} row{pluralize(unread, ' was,s were')} not read.")
    if relied_on:
        sentences.append(f"Your earlier answers for such files were used: {listed(relied_on)}.")
    text = " ".join(sentences)
    amounts = {currency: as_decimal_string(mills, currency) for currency, mills in nets.items()}
    result: dict[str, Any] = {
        "statementId": statement.pk,
        "account": statement.account.name,
        "rows": rows,
        "added": statement.added,
        "skipped": [
            {"line": line, "text": storable(words), "reason": storable(reason)}
            for line, words, reason in reading.skipped[:MOST_LISTED]
        ],
        "unread": unread,
        "net": amounts.get(statement.currency),
        "currency": statement.currency or None,
        "nets": amounts,
        "first": statement.first.isoformat(),
        "last": statement.last.isoformat(),
        "reconciled": balances.agrees if balances else None,
        "remembered": relied_on,
        "detail": text,
    }
    return Outcome(text, result)
