from django.conf import settings
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import URLPattern, path

from conversations.admin.audit import ReadOnly

from . import report
from .models import DailyUse, GroupAllowance, UserAllowance


@admin.register(UserAllowance)
class UserAllowanceAdmin(admin.ModelAdmin):
    list_display = ["user", "tokens"]
    ordering = ["user__username"]
    search_fields = ["user__username"]


@admin.register(GroupAllowance)
class GroupAllowanceAdmin(admin.ModelAdmin):
    list_display = ["group", "tokens"]
    ordering = ["group__name"]


@admin.register(DailyUse)
class UsageAdmin(ReadOnly):
    """One page of sums, in place of the list and its rows."""

    def get_urls(self) -> list[URLPattern]:
        return [path("", self.admin_site.admin_view(self.page), name="usage_dailyuse_changelist")]

    def page(self, request: HttpRequest) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        selection = report.Selection.of(request.GET.dict())
        context = {
            **self.admin_site.each_context(request),
            "title": "Token use",
            "selection": selection,
            "default": settings.ADVISOR_DAILY_TOKENS,
        }
        if selection.is_valid():
            context |= report.figures(selection, request.GET.get("page"))
        return TemplateResponse(request, "usage/admin.html", context)
