"""The pages that list a user's rows, and their imports, accounts and rules."""

from dataclasses import replace

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Max, Q, Sum
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from conversations.finance.money import Money
from conversations.web.requests import UserRequest

from . import statements
from .forms import CorrectionForm, FilterForm
from .models import Layout, Transaction, TransactionQuerySet, from_mills
from .reader import in_words
from .storing import accounts, correcting, layouts

ROWS_PER_PAGE = 50
STATEMENTS_PER_PAGE = 20


@require_safe
def transactions(request: UserRequest) -> HttpResponse:
    form = FilterForm(request.user.pk, request.GET)
    rows = form.selection().rows(request.user.pk) if form.is_valid() else Transaction.objects.none()
    newest = rows.prefetch_related("account").order_by("-date", "-pk")
    context = {
        "form": form,
        "totals": _totals(rows),
        "page": Paginator(newest, ROWS_PER_PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "ledger/transactions.html", context)


def _totals(rows: TransactionQuerySet) -> list[list[Money]]:
    """For each currency: out, in, and their sum."""
    sums = rows.values_list("currency").annotate(
        out=Sum("mills", filter=Q(mills__lt=0), default=0), net=Sum("mills")
    )
    return [
        [Money(from_mills(mills), currency) for mills in (-out, net - out, net)]
        for currency, out, net in sums.order_by("currency")
    ]


@require_http_methods(["GET", "POST"])
def correct(request: UserRequest, transaction_id: int) -> HttpResponse:
    row = get_object_or_404(Transaction.objects.owned_by(request.user.pk), pk=transaction_id)
    if request.method == "GET":
        form = CorrectionForm(initial=vars(row), auto_id="correct_%s")
        return render(request, "ledger/correct.html", {"row": row, "form": form})
    correcting.correct(row, **CorrectionForm(request.POST).checked())
    messages.success(request, f"Saved for every row of {row.merchant}, past and future.")
    return HttpResponseClientRefresh()


@require_safe
def index(request: UserRequest) -> HttpResponse:
    user = request.user
    newest = user.statements.select_related("account", "file").order_by("-pk")
    rows = Transaction.objects.owned_by(user.pk)
    held = rows.values("account", "account__name").annotate(rows=Count("pk"), last=Max("date"))
    context = {
        "page": Paginator(newest, STATEMENTS_PER_PAGE).get_page(request.GET.get("page")),
        "accounts": held.order_by("account__name"),
        "rules": user.ledger_rules.order_by("payee"),
        "layouts": {layout: _remembered(layout) for layout in user.layouts.order_by("pk")},
    }
    return render(request, "ledger/statements.html", context)


def _remembered(layout: Layout) -> list[str]:
    return in_words(replace(layouts.answers_of(layout), currency=" or ".join(layout.currencies)))


@require_http_methods(["GET", "POST"])
def undo(request: UserRequest, statement_id: int) -> HttpResponse:
    statement = statements.owned(request.user, statement_id)
    if request.method == "GET":
        return render(request, "ledger/undo.html", {"statement": statement})
    statements.remove(statement)
    messages.success(request, f"The import of {statement.name} was undone.")
    return HttpResponseClientRefresh()


@require_POST
def ask_again(request: UserRequest, statement_id: int) -> HttpResponse:
    statements.ask_again(statements.owned(request.user, statement_id))
    return HttpResponseClientRefresh()


@require_http_methods(["GET", "POST"])
def rename_account(request: UserRequest, account_id: int) -> HttpResponse:
    account = get_object_or_404(request.user.accounts, pk=account_id)
    if request.method == "GET":
        return render(request, "ledger/rename.html", {"account": account})
    accounts.rename(account, request.POST.get("name", ""))
    return HttpResponseClientRefresh()


@require_POST
def remove_rule(request: UserRequest, rule_id: int) -> HttpResponse:
    correcting.remove(get_object_or_404(request.user.ledger_rules, pk=rule_id))
    messages.success(request, "The rule was removed, and its rows are as they were read.")
    return redirect("statements")


@require_POST
def forget_layout(request: UserRequest, layout_id: int) -> HttpResponse:
    get_object_or_404(request.user.layouts, pk=layout_id).delete()
    messages.success(request, "Those answers were forgotten. The next such file asks again.")
    return redirect("statements")


urlpatterns = [
    path("money/transactions/", transactions, name="transactions"),
    path("money/transactions/<int:transaction_id>/", correct, name="correct_transaction"),
    path("money/statements/", index, name="statements"),
    path("money/statements/<int:statement_id>/undo/", undo, name="undo_statement"),
    path("money/statements/<int:statement_id>/ask/", ask_again, name="ask_about_statement"),
    path("money/accounts/<int:account_id>/", rename_account, name="rename_account"),
    path("money/rules/<int:rule_id>/remove/", remove_rule, name="remove_rule"),
    path("money/layouts/<int:layout_id>/forget/", forget_layout, name="forget_layout"),
]
