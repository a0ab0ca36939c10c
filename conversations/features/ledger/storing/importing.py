"""Storing what was read. The rows go in hidden, and one small write then shows them all."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from conversations.files.errors import Unreadable
from conversations.files.reader import Progress
from conversations.models import StoredFile
from conversations.text import one_line

from ..merchants.guessing import wordings_of
from ..models import Account, Overlap, Statement, Transaction, to_mills
from ..reading.statement import Reading, Row
from . import accounts, duplicates, undoing
from .reviewing import Rules, review
from .writing import Outdated, batches, insert, shown_statements, turn

MOST_ACCOUNTS = 50
# Far enough under 64 bits of thousandths to leave room for sums.
AMOUNT_LIMIT = 10**13
PERCENT_READ, PERCENT_STORED = 35, 90


def store(
    owner_id: int,
    reading: Reading,
    name: str,
    *,
    account: str = "",
    file: StoredFile | None = None,
    progress: Progress = lambda percent: None,
) -> Statement:
    _check(reading.rows)
    while True:
        # Another import or an undo that ends meanwhile changes which rows are duplicates.
        with suppress(Outdated):
            statement = _Import(owner_id, reading, name, file, progress).run(account)
            review(owner_id)
            return statement


def _check(rows: list[Row]) -> None:
    if not rows:
        raise Unreadable("The file has no transactions. Download a period that has some.")
    if len({row.account for row in rows}) > MOST_ACCOUNTS:
        raise Unreadable(f"The file has over {MOST_ACCOUNTS} accounts. Add a file for each.")
    for row in rows:
        if abs(row.amount) >= AMOUNT_LIMIT:
            raise Unreadable(
                f"An amount on {row.date} is {AMOUNT_LIMIT:,} or more, which is too large to "
                "store. Check that row, and add the file again."
            )


class _Import:
    def __init__(
        self,
        owner_id: int,
        reading: Reading,
        name: str,
        file: StoredFile | None,
        progress: Progress,
    ) -> None:
        self.owner_id, self.reading, self.progress = owner_id, reading, progress
        self.planned_on = shown_statements(owner_id)
        self.rules, self.done = Rules(owner_id), 0
        rows, balances = reading.rows, reading.reconciliation
        self.wordings = wordings_of(row.description for row in rows)
        self.paid = {self.wordings[row.description].payee for row in rows if row.amount < 0}
        self.by_account = defaultdict(list)
        for row in rows:
            self.by_account[row.account].append(row)
        currency, *others = {row.currency for row in rows}
        closing = balances.closing if balances else None
        self.statement = Statement(
            owner_id=owner_id,
            file=file,
            name=name,
            layout=reading.layout,
            currency="" if others else currency,
            first=min(row.date for row in rows),
            last=max(row.date for row in rows),
            rows=len(rows),
            closing_mills=None if closing is None else to_mills(closing),
            is_shown=False,
        )

    def run(self, account_name: str) -> Statement:
        try:
            for number, rows in self.by_account.items():
                is_one_of_several = account_name and len(self.by_account) > 1
                name = f"{account_name} {number}" if is_one_of_several else account_name
                self._stage(one_line(name, Account.NAME_LENGTH), rows)
            with self._turn():
                self.statement.is_shown = True
                self.statement.save(update_fields=["is_shown", "added"])
        except Exception:
            undoing.discard(self.statement)
            raise
        return self.statement

    def _stage(self, account_name: str, rows: list[Row]) -> None:
        statement = self.statement
        account = accounts.choose(self.owner_id, account_name, statement.name, self.reading, rows)
        with self._turn():
            account.save()
            if not statement.pk:
                statement.account = account
                statement.save()
        new, repeated = duplicates.split(account, statement.layout, rows)
        statement.added += len(new)
        for batch in batches(sorted(new, key=lambda row: row.date)):
            self._write(Transaction, [self._columns(account, row) for row in batch])
        for ids in batches(repeated):
            self._write(Overlap, [{"statement_id": statement.pk, "transaction_id": i} for i in ids])

    def _columns(self, account: Account, row: Row) -> dict[str, Any]:
        mills, wording = to_mills(row.amount), self.wordings[row.description]
        guess = wording.guess(mills, is_card=account.is_card, was_paid=wording.payee in self.paid)
        merchant, category = self.rules.about(guess.payee, guess.category, mills)
        return {
            "owner_id": self.owner_id,
            "account_id": account.pk,
            "statement_id": self.statement.pk,
            "date": row.date.isoformat(),
            "mills": mills,
            "currency": row.currency,
            "description": one_line(row.description, Transaction.DESCRIPTION_LENGTH),
            "payee": guess.payee,
            "guess": str(guess.category),
            "transfer_odds": int(guess.transfer_odds),
            "merchant": merchant,
            "category": str(category or guess.category),
        }

    def _write(self, table: type[Transaction | Overlap], rows: Sequence[dict[str, Any]]) -> None:
        with self._turn():
            insert(table, rows)
        self.done += len(rows)

    @contextmanager
    def _turn(self) -> Iterator[None]:
        with turn(self.owner_id):
            share = self.done / self.statement.rows
            self.progress(PERCENT_READ + int(share * (PERCENT_STORED - PERCENT_READ)))
            if shown_statements(self.owner_id) != self.planned_on:
                raise Outdated
            ours = Statement.even_hidden.filter(pk=self.statement.pk, file=self.statement.file)
            if self.statement.pk and not ours.exists():
                raise Unreadable("The import was undone before it ended. Add the file again.")
            yield
