"""The Money page, and the dialogs of its plans."""

from datetime import date
from typing import Any

from django.contrib import messages
from django.db.models import F
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from conversations.errors import Refused
from conversations.models import Profile
from conversations.web.requests import UserRequest

from ..bars import bars_of
from ..models import RecurringCharge
from ..selection import Selection
from ..totals import add_months, by_category, by_month, end_of_month
from . import plans, ties
from .accounts import statements_of
from .forms import PlanForm
from .models import Plan
from .position import Position

MONTHS_SHOWN = 12


@require_safe
def show(request: UserRequest) -> HttpResponse:
    position = Position(request.user.pk, currency=request.GET.get("currency", ""))
    context = {
        "position": position,
        "plans": plans.followed(request.user.plans.all(), position),
        "remembers": Profile.of(request.user.pk).remembers,
        **_from_the_ledger(position, request.GET.get("month", "")),
    }
    return render(request, "ledger/money/page.html", context)


def _from_the_ledger(position: Position, wanted_month: str) -> dict[str, Any]:
    if not position.in_currency:
        return {}
    owner, currency = position.owner_id, position.currency
    last = end_of_month(max(each.last for each in position.in_currency))
    first = min(each.first for each in position.in_currency).replace(day=1)
    year = Selection(
        currency=currency,
        flow="spending",
        first=max(first, add_months(last, 1 - MONTHS_SHOWN)),
        last=last,
    )
    spending = [total for total in by_month(year, owner) if total.count]
    income = [t for t in by_month(year.model_copy(update={"flow": "income"}), owner) if t.count]
    months = {f"{each.selection.first:%Y-%m}": each for each in spending}
    whole = f"{max(position.months, default=date.min):%Y-%m}"
    month = months.get(wanted_month) or months.get(whole) or next(reversed(spending), None)
    bars = bars_of([*spending, *income])  # Together, so that they share a scale.
    charges = RecurringCharge.objects.filter(owner=owner, currency=currency, has_ended=False)
    return {
        "spending": bars[: len(spending)],
        "income": bars[len(spending) :],
        "months": months,
        "month": month,
        "categories": bars_of(by_category(month.selection, owner)) if month else [],
        "charges": charges.order_by(F("rose_on").desc(nulls_last=True), "-mills"),
    }


@require_http_methods(["GET", "POST"])
def add(request: UserRequest, calculation_id: int) -> HttpResponse:
    return _dialog(request, *plans.draft(request.user, calculation_id))


@require_http_methods(["GET", "POST"])
def change(request: UserRequest, plan_id: int) -> HttpResponse:
    plan = plans.owned(request.user, plan_id)
    return _dialog(request, plan, plan.tie)


@require_POST
def remove(request: UserRequest, plan_id: int) -> HttpResponse:
    plans.owned(request.user, plan_id).delete()
    messages.success(request, "The plan was removed.")
    return redirect("money")


def _dialog(request: UserRequest, plan: Plan, tie: ties.Tie) -> HttpResponse:
    others = ties.choices(request.user.pk, statements_of(request.user.pk))
    if request.method == "GET":
        form = PlanForm(tie, others, instance=plan)
        return render(request, "ledger/money/plan_form.html", {"form": form, "plan": plan})
    form = PlanForm(tie, others, data=request.POST, instance=plan)
    if not form.is_valid():
        raise Refused(" ".join(f"{box.label}: {error}" for box in form for error in box.errors))
    plans.save(plan, form.cleaned_data["follows"])
    messages.success(request, "The plan was saved.")
    return redirect("money")


urlpatterns = [
    path("money/", show, name="money"),
    path("money/plans/from/<int:calculation_id>/", add, name="add_plan"),
    path("money/plans/<int:plan_id>/", change, name="change_plan"),
    path("money/plans/<int:plan_id>/remove/", remove, name="remove_plan"),
]
