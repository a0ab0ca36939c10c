"""Taking an import back. A row that another statement also has passes to that one."""

from collections.abc import Sequence

from django.db.models import Exists, OuterRef

from ..models import Account, Overlap, Statement, Transaction
from .reviewing import review
from .writing import ROWS_PER_BATCH, batches, turn


def undo(statement: Statement) -> None:
    """Until the one write that hides it, the ledger shows no change."""
    overlaps = Overlap.objects.filter(transaction__statement=statement, statement__is_shown=True)
    while True:  # Again, for what an import has repeated meanwhile.
        with turn(statement.owner_id):
            if not overlaps.exists():
                _hide(statement)
                break
        for ids in batches(list(overlaps.values_list("pk", flat=True))):
            with turn(statement.owner_id):
                _hand_over(statement, ids)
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


def _hand_over(statement: Statement, overlap_ids: Sequence[int]) -> None:
    """It swaps places with a statement that repeats a row, so that both still have the row."""
    found = Overlap.objects.filter(pk__in=overlap_ids, statement__is_shown=True)
    fields = found.values_list("pk", "statement", "transaction", "transaction__statement")
    heirs = {row: (heir, pk) for pk, heir, row, holder in fields if holder == statement.pk}
    for heir in {heir for heir, _ in heirs.values()}:
        rows = [row for row in heirs if heirs[row][0] == heir]
        Transaction.objects.filter(pk__in=rows).update(statement=heir)
    Overlap.objects.filter(pk__in=[pk for _, pk in heirs.values()]).update(statement=statement)
