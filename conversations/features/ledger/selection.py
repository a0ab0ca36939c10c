"""Some of a user's rows. A figure is a sum over one, and links to the page that lists it."""

from datetime import date
from decimal import Decimal
from typing import Literal

from django.db.models import Q
from django.urls import reverse
from pydantic import BaseModel, ConfigDict, Field

from .categories import Category
from .models import Transaction, TransactionQuerySet, to_mills

LARGEST_BOUND = 10**12


class Selection(BaseModel):
    model_config = ConfigDict(frozen=True, validate_by_name=True, serialize_by_alias=True)

    first: date | None = Field(None, alias="from")
    last: date | None = Field(None, alias="to")
    flow: Literal["spending", "income"] | None = None
    category: Category | None = None
    merchant: str = ""
    currency: str = ""
    q: str = ""
    account: int | None = None
    over: Decimal | None = None
    under: Decimal | None = None
    """Both bound a row's size, whichever way the money went."""

    def rows(self, owner_id: int) -> TransactionQuerySet:
        rows = Transaction.objects.owned_by(owner_id)
        if self.flow:
            rows = rows.spending() if self.flow == "spending" else rows.income()
        if self.q:
            rows = rows.filter(Q(description__icontains=self.q) | Q(merchant__icontains=self.q))
        if self.over:
            rows = rows.exclude(mills__range=(-to_mills(self.over), to_mills(self.over)))
        if self.under:
            rows = rows.filter(mills__gt=-to_mills(self.under), mills__lt=to_mills(self.under))
        lookups = {
            "date__gte": self.first,
            "date__lte": self.last,
            "category": self.category,
            "merchant": self.merchant,
            "currency": self.currency,
            "account": self.account,
        }
        return rows.filter(**{lookup: value for lookup, value in lookups.items() if value})

    def get_absolute_url(self) -> str:
        return reverse("transactions", query=self.model_dump(mode="json", exclude_defaults=True))
