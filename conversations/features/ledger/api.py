"""Statements, and the rows that they bring."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from ninja import File, Form, Query, Status, UploadedFile
from pydantic import Field

from conversations.api.files import FileShape, uploaded
from conversations.api.shapes import Request, Shape, answers, newest_page, router_for
from conversations.errors import Refused

from . import statements
from .export import StatementEntry, TransactionEntry
from .forms import CorrectionForm, FilterForm, StatementForm
from .models import Transaction
from .reader import StatementReader
from .storing import correcting

router = router_for("ledger")


class Options(Shape):
    account: str = ""
    currency: str = ""
    date_order: str = Field("", description="DMY, MDY or YMD")
    sign: str = Field("", description="How the file writes spending: negative or positive")
    columns: str = Field("", description="From 1, such as date=1, description=2, amount=3")


class Filters(Shape):
    first: str = Field("", alias="from")
    last: str = Field("", alias="to")
    q: str = ""
    category: str = ""
    merchant: str = ""
    currency: str = ""
    over: str = Field("", description="Only rows larger than this, in or out")
    under: str = ""
    account: str = Field("", description="Its id or its name")
    flow: str = Field("", description="spending or income")


class Correction(Shape):
    merchant: str = ""
    category: str = ""


class Statements(Shape):
    statements: list[StatementEntry]
    next: str | None


class Transactions(Shape):
    transactions: list[TransactionEntry]
    next: str | None


@router.post("/statements", response=answers({201: dict[str, Any], 202: FileShape}))
async def add_statement(
    request: Request, file: File[UploadedFile], options: Form[Options]
) -> HttpResponse:
    """If the file leaves something open, the 422 names it in `needs`, and nothing is stored."""
    given = {
        name: value or request.GET.get(name, "")
        for name, value in options.model_dump(by_alias=True).items()
    }
    StatementForm(given).checked()
    return await uploaded(request, file, StatementReader.kind, options=given)


@router.get("/statements", response=answers({200: Statements}))
def list_statements(request: Request, cursor: str | None = None) -> Any:
    """The latest import first."""
    page, following = newest_page(request.auth.statements.all(), "id", cursor)
    entries = [StatementEntry.of_row(row).model_dump() for row in page]
    return {"statements": entries, "next": following}


@router.delete("/statements/{statement_id}", response=answers({204: None}))
def undo_statement(request: Request, statement_id: int) -> Status:
    """Rows that another statement also has stay."""
    statements.remove(statements.owned(request.auth, statement_id))
    return Status(204, None)


@router.get("/transactions", response=answers({200: Transactions}))
def list_transactions(request: Request, filters: Query[Filters], cursor: str | None = None) -> Any:
    """The latest date first."""
    selection = FilterForm(request.auth.pk, filters.model_dump(by_alias=True)).selection()
    page, following = newest_page(selection.rows(request.auth.pk), "date", cursor)
    entries = [TransactionEntry.of_row(row).model_dump() for row in page]
    return {"transactions": entries, "next": following}


@router.patch("/transactions/{transaction_id}", response=answers({200: TransactionEntry}))
def correct_transaction(request: Request, transaction_id: int, correction: Correction) -> Any:
    """It becomes a rule for all of that payee's rows, past and future."""
    row = get_object_or_404(Transaction.objects.owned_by(request.auth.pk), pk=transaction_id)
    given = CorrectionForm(correction.model_dump()).checked()
    if not any(given.values()):
        raise Refused("There is nothing to correct. Send a merchant, a category or both.")
    correcting.correct(row, **given)
    return TransactionEntry.of_row(row).model_dump()
