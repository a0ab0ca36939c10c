"""An ordinary month, going by the statements."""

from collections.abc import Sequence
from datetime import date

from django.db.models import Q, Sum

from conversations.finance.currencies import DECIMALS
from conversations.finance.standing import Sourced, Standing

from ..categories import NOT_SPENDING, Category
from ..models import from_mills
from ..selection import Selection
from ..totals import end_of_month, months_between

NEEDS = {
    Category.HOUSING,
    Category.UTILITIES,
    Category.GROCERIES,
    Category.TRANSPORT,
    Category.HEALTH,
    Category.INSURANCE,
    Category.EDUCATION,
    Category.TAXES,
    Category.DEBT,
}


def in_months(months: Sequence[date]) -> Q:
    gaps = [month for month in months_between(months[0], months[-1]) if month not in months]
    outside = (~Q(date__range=(month, end_of_month(month))) for month in gaps)
    return Q(*outside, date__range=(months[0], end_of_month(months[-1])))


def average(mills: int, months: Sequence[date], selection: Selection) -> Sourced | None:
    value = round(from_mills(mills) / len(months), DECIMALS.get(selection.currency, 2))
    if value <= 0:
        return None
    origin = f"statements for {months[-1]:%b %Y}"
    if len(months) > 1:
        origin = f"statements, {len(months)}-month average to {months[-1]:%b %Y}"
    rows = selection.model_copy(update={"first": months[0], "last": end_of_month(months[-1])})
    return Sourced(value, origin, rows.get_absolute_url())


def ordinary_month(owner_id: int, currency: str, months: Sequence[date]) -> Standing:
    if not months:
        return Standing(currency)
    rows = Selection(currency=currency).rows(owner_id).filter(in_months(months))
    sums = dict(rows.order_by().values_list("category").annotate(Sum("mills")))
    spent = {name: -int(mills) for name, mills in sums.items() if name not in NOT_SPENDING}
    spending = Selection(currency=currency, flow="spending")
    return Standing(
        currency,
        income=average(
            int(sums.get(Category.INCOME, 0)), months, Selection(currency=currency, flow="income")
        ),
        spending=average(sum(spent.values()), months, spending),
        needs=average(sum(spent.get(name, 0) for name in NEEDS), months, spending),
        saving=average(
            -int(sums.get(Category.SAVINGS, 0)),
            months,
            Selection(currency=currency, category=Category.SAVINGS),
        ),
    )
