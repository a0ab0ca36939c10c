"""A correction of one row is a rule for all of its payee's, past and future."""

from conversations.errors import Refused
from conversations.text import one_line

from ..categories import Category
from ..models import Rule, Transaction
from .reviewing import review


def correct(row: Transaction, *, merchant: str = "", category: str = "") -> None:
    if category == Category.INCOME and row.mills < 0:
        raise Refused("Money that leaves you is not income. Choose another category.")
    given = {"merchant": one_line(merchant, Transaction.MERCHANT_LENGTH), "category": category}
    changes = {
        name: value for name, value in given.items() if value not in {"", getattr(row, name)}
    }
    if changes:
        Rule.objects.update_or_create(
            changes,
            owner_id=row.owner_id,
            payee=row.payee,
            is_for_income=row.guess == Category.INCOME,
        )
        review(row.owner_id)
        row.refresh_from_db()


def remove(rule: Rule) -> None:
    rule.delete()
    review(rule.owner_id)
