"""Where staff decide on claims, and edit the policy that checks them."""

import re
from typing import Any, cast

from django import forms
from django.contrib import admin, messages
from django.contrib.auth.models import User
from django.core.exceptions import BadRequest
from django.db.models import Model, QuerySet
from django.db.models.functions import Coalesce
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from conversations.admin.audit import ReadOnly
from conversations.errors import Refused
from conversations.text import storable

from . import approval, checks, export
from .models import (
    Claim,
    ClaimQuerySet,
    DailyLimit,
    ExpenseLimit,
    ExpensePolicy,
    ExpenseRate,
    ReceiptThreshold,
    ReportingLine,
)

READERS = ["conversations.view_claim", "conversations.decide_claim", "conversations.pay_claim"]
NUMBER = re.compile(r"(?:claim)?\s*#?(\d{1,18})", re.IGNORECASE)


class DecisionForm(forms.Form):
    decision = forms.CharField()
    revision = forms.IntegerField(min_value=0, max_value=10**6)


@admin.register(Claim)
class ClaimAdmin(ReadOnly):
    list_display = ["__str__", "claimant", "status", "date", "category", "claimed", "purpose"]
    list_filter = ["status", "category", "currency"]
    list_select_related = ["owner"]
    search_fields = ["owner__username", "owner_name", "purpose"]
    search_help_text = "Search by number, claimant or purpose."
    fields = [
        "claimant",
        "status",
        "category",
        "claimed",
        "date",
        "purpose",
        "breaches",
        "reason",
        "warning",
    ]
    actions = ["export"]
    view_on_site = False
    change_form_template = "expenses/admin/claim.html"
    object_history_template = "expenses/admin/claim_history.html"

    def get_queryset(self, request: HttpRequest) -> ClaimQuerySet:
        return Claim.objects.filed()

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Claim], search_term: str
    ) -> tuple[QuerySet[Claim], bool]:
        found, has_duplicates = super().get_search_results(request, queryset, storable(search_term))
        if number := NUMBER.fullmatch(search_term.strip()):
            found |= queryset.filter(pk=int(number[1]))
        return found, has_duplicates

    def has_view_permission(self, request: HttpRequest, obj: Claim | None = None) -> bool:
        return any(map(request.user.has_perm, READERS))

    @admin.display(ordering=Coalesce("owner__username", "owner_name"))
    def claimant(self, claim: Claim) -> str:
        """A name and no link, since an approver need not be allowed to see accounts."""
        return claim.claimant if claim.owner else f"{claim.claimant} (account deleted)"

    @admin.display(description="Amount")
    def claimed(self, claim: Claim) -> str:
        return f"{claim.figure} {claim.currency}"

    def warning(self, claim: Claim) -> str:
        return checks.warning_for_approver(claim, ExpensePolicy.current()) or "None"

    @admin.action(description="Export selected claims as CSV", permissions=["view"])
    def export(self, request: HttpRequest, selected: QuerySet[Claim]) -> HttpResponse:
        return export.download(cast(ClaimQuerySet, selected))

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        claim, user = self.get_object(request, object_id), cast(User, request.user)
        if claim is None or not self.has_view_permission(request):
            raise Http404
        if request.method != "POST":
            context = {
                "decisions": approval.decisions_open_to(user, claim),
                "is_overseen": approval.overseen_claims(user).filter(pk=claim.pk).exists(),
            }
            return super().change_view(request, object_id, form_url, context)
        form = DecisionForm(request.POST)
        if not form.is_valid():
            raise BadRequest
        status, seen = form.cleaned_data["decision"], form.cleaned_data["revision"]
        try:
            approval.decide(claim, status, user, seen, request.POST.get("reason", ""))
        except Refused as refusal:
            messages.error(request, str(refusal))
        else:
            messages.success(request, f"{claim} is now {claim.get_status_display().lower()}.")
        return redirect(request.path)


class LimitInline(admin.TabularInline):
    model: type[Model] = ExpenseLimit
    extra = 1


class DailyLimitInline(LimitInline):
    model = DailyLimit


class ReceiptThresholdInline(LimitInline):
    model = ReceiptThreshold


class RateInline(LimitInline):
    model = ExpenseRate


@admin.register(ReportingLine)
class ReportingLineAdmin(admin.ModelAdmin):
    list_display = ["employee", "approver"]
    list_select_related = ["employee", "approver"]
    search_fields = ["employee__username", "approver__username"]


@admin.register(ExpensePolicy)
class ExpensePolicyAdmin(admin.ModelAdmin):
    inlines = [RateInline, DailyLimitInline, ReceiptThresholdInline, LimitInline]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return super().has_add_permission(request) and not ExpensePolicy.objects.exists()

    def has_delete_permission(self, request: HttpRequest, obj: ExpensePolicy | None = None) -> bool:
        return False
