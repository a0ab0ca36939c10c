"""Remembering what the user has said of a bank's files, so that they are asked once."""

from typing import cast

from ..models import Layout, Statement
from ..reading.statement import Answers, DateOrder, Sign
from . import accounts


def remembered(owner_id: int, account_name: str) -> dict[str, Answers]:
    """A layout that has come in several currencies takes the named account's, or asks again."""
    account = accounts.named(owner_id, account_name)
    own = dict(Statement.objects.filter(account=account).values_list("layout", "currency"))
    return {
        layout.digest: answers_of(layout, own.get(layout.digest, ""))
        for layout in Layout.objects.filter(owner=owner_id)
    }


def answers_of(layout: Layout, currency: str = "") -> Answers:
    only = layout.currencies[0] if len(layout.currencies) == 1 else ""
    return Answers(
        cast(DateOrder, layout.date_order) or None,
        currency if currency in layout.currencies else only,
        cast(Sign, layout.sign) or None,
        layout.columns,
    )


def remember(owner_id: int, digest: str, example: str, given: Answers) -> None:
    if given == Answers():
        return
    layout, _ = Layout.objects.get_or_create({"example": example}, owner_id=owner_id, digest=digest)
    layout.date_order = given.date_order or layout.date_order
    layout.sign = given.sign or layout.sign
    layout.columns = given.columns or layout.columns
    layout.currencies = sorted({*layout.currencies, given.currency} - {""})
    layout.save()
