"""Which of a file's rows an account already has. Each stored row stands for one of them."""

from collections import defaultdict
from datetime import date

from conversations.text import one_line

from ..models import Account, Transaction, to_mills
from ..reading.statement import Row

Key = tuple[date, int, str]


def split(account: Account, layout: str, rows: list[Row]) -> tuple[list[Row], list[int]]:
    """The new rows, and the ids of the stored ones that the others repeat."""
    days = [row.date for row in rows]
    stored = Transaction.objects.owned_by(account.owner_id).filter(
        account=account, date__range=(min(days), max(days))
    )
    fields = stored.values_list("pk", "date", "mills", "currency", "description")
    worded = defaultdict(list)
    for pk, day, mills, currency, description in fields.iterator():
        worded[day, mills, currency, description.casefold()].append(pk)
    if not worded:
        return rows, []

    repeated, unmatched = [], []
    for row in rows:
        description = one_line(row.description, Transaction.DESCRIPTION_LENGTH)
        if equal := worded.get((*_key(row), description.casefold())):
            repeated.append(equal.pop())
        else:
            unmatched.append(row)

    # Another format words the same row differently, so there the day and the amount decide.
    foreign = set(stored.exclude(statement__layout=layout).values_list("pk", flat=True))
    reworded: dict[Key, list[int]] = defaultdict(list)
    for (day, mills, currency, _), left in worded.items():
        if left := [pk for pk in left if pk in foreign]:
            reworded[day, mills, currency] += left
    new = []
    for row in unmatched:
        if equal := reworded.get(_key(row)):
            repeated.append(equal.pop())
        else:
            new.append(row)
    return new, repeated


def _key(row: Row) -> Key:
    return row.date, to_mills(row.amount), row.currency
