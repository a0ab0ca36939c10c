"""Taking an import back. A row that another statement also has passes to that one."""

from django.db.models import Exists, OuterRef

from ..models import Account, Overlap, Statement, Transaction
from .reviewing import review
from .writing import ROWS_PER_BATCH, turn


def undo(statement: Statement) -> None:
    """Until the one write that hides it, the ledger shows no change."""
    last = 0
    while True:
        with turn(statement.owner_id):
            # Looking from the start once more finds what an import has repeated meanwhile.
            last = _hand_over(statement, last) or _hand_over(statement, 0)
            if not last:
                _hide(statement)
                break
    review(statement.owner_id)
    clear_away(statement.owner_id)


def discard(statement: Statement) -> None:
    """One that was never shown."""
    with turn(statement.owner_id):
        _hide(statement)
    clear_away(statement.owner_id)


def clear_away(owner_id: int) -> None:
    """Delete what is hidden for good, including what a crash left."""
    hidden = Statement.even_hidden.filter(owner=owner_id, is_shown=False)
    for statement in hidden.filter(file=None):
        while ids := list(statement.overlaps.values_list("pk", flat=True)[:ROWS_PER_BATCH]):
            with turn(owner_id):
                Overlap.objects.filter(pk__in=ids).delete()
        while ids := list(statement.transactions.values_list("pk", flat=True)[:ROWS_PER_BATCH]):
            with turn(owner_id):
                Overlap.objects.filter(transaction__in=ids).delete()
                Transaction.objects.filter(pk__in=ids).delete()
        statement.delete()
    with turn(owner_id):
        if not hidden.exists():
            Account.objects.filter(
                ~Exists(Transaction.objects.filter(account=OuterRef("pk"))),
                owner=owner_id,
                statements=None,
            ).delete()


def _hide(statement: Statement) -> None:
    Statement.even_hidden.filter(pk=statement.pk).update(is_shown=False, file=None)


def _hand_over(statement: Statement, after: int) -> int:
    """Swap places with the statements that repeat its next rows. Gives the last row's id, or 0."""
    overlaps = Overlap.objects.filter(
        transaction__statement=statement, transaction__gt=after, statement__is_shown=True
    )
    found = overlaps.order_by("transaction").values_list("transaction", "statement")
    heirs = dict(found[:ROWS_PER_BATCH])
    for heir in set(heirs.values()):
        rows = [row for row in heirs if heirs[row] == heir]
        Transaction.objects.filter(pk__in=rows).update(statement=heir)
        Overlap.objects.filter(transaction__in=rows, statement=heir).update(statement=statement)
    return max(heirs, default=0)
