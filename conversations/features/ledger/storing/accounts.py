"""Which of the user's accounts some rows belong to."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import PurePath

from django.db.models import Max, Min

from conversations.errors import Refused
from conversations.text import one_line

from ..models import Account, Transaction, to_mills
from ..reading.statement import Reading, Row

FEWEST_SHARED_ROWS = 3
LEAST_SHARE = 0.8


def named(owner_id: int, name: str) -> Account | None:
    """By its name or its number, in any case and spacing."""
    wanted = _plain(name)
    accounts = Account.objects.filter(owner=owner_id).order_by("pk")
    return next((a for a in accounts if wanted and wanted in {_plain(a.name), a.number}), None)


def choose(owner_id: int, name: str, file_name: str, reading: Reading, rows: list[Row]) -> Account:
    """The account that the user named, or else the one that the file points to. It may be new."""
    number = _plain(rows[0].account)[: Account.NAME_LENGTH]
    account = named(owner_id, name) if name else _recognised(owner_id, number, reading, rows)
    if not account:
        name = name or _free_name(owner_id, rows[0].account or PurePath(file_name).stem)
        account = Account(owner_id=owner_id, name=name)
    account.number = account.number or number
    account.is_card |= reading.is_card
    return account


def rename(account: Account, name: str) -> None:
    if not (name := one_line(name, Account.NAME_LENGTH)):
        raise Refused("The name is empty. Write one, such as Checking.")
    if named(account.owner_id, name) not in {None, account}:
        raise Refused(f"You already have an account called “{name}”. Choose another name.")
    Account.objects.filter(pk=account.pk).update(name=name)


def _recognised(owner_id: int, number: str, reading: Reading, rows: list[Row]) -> Account | None:
    accounts = Account.objects.filter(owner=owner_id).order_by("pk")
    if number:
        if known := accounts.filter(number=number).first():
            return known
        accounts = accounts.filter(number="")
    if twin := next((account for account in accounts if _has_same_rows(account, rows)), None):
        return twin
    currencies = {row.currency for row in rows} | {""}
    alike = accounts.filter(statements__layout=reading.layout, statements__currency__in=currencies)
    return None if number else alike.first()


def _has_same_rows(account: Account, rows: Sequence[Row]) -> bool:
    """Whether they agree on the days that both cover, as one account does in two formats."""
    stored = Transaction.objects.owned_by(account.owner_id).filter(account=account)
    span = stored.aggregate(first=Min("date"), last=Max("date"))
    shared = [row for row in rows if span["first"] and span["first"] <= row.date <= span["last"]]
    if len(shared) < FEWEST_SHARED_ROWS:
        return False
    ours = Counter((row.date, to_mills(row.amount), row.currency) for row in shared)
    stored = stored.filter(date__range=(min(ours)[0], max(ours)[0]))
    theirs = Counter(stored.values_list("date", "mills", "currency").iterator())
    return (ours & theirs).total() >= max(FEWEST_SHARED_ROWS, LEAST_SHARE * len(shared))


def _free_name(owner_id: int, wanted: str) -> str:
    name = stem = one_line(wanted, Account.NAME_LENGTH - 5) or "Account"
    count = 1
    while named(owner_id, name):
        count += 1
        name = f"{stem} {count}"
    return name


def _plain(name: str) -> str:
    return re.sub(r"[\s-]", "", name.casefold())
