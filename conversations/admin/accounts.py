"""Users, invitations and lockouts."""

from collections.abc import Iterable
from typing import Any

import axes.admin  # noqa: F401  It must register them first.
from axes.models import AccessFailureLog, AccessLog
from django.apps import apps
from django.conf import settings
from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.html import format_html

from conversations.accounts import access
from conversations.accounts.forms import AdminLoginForm
from conversations.admin import audit
from conversations.erasure import purging
from conversations.models import AuditEntry, Conversation, Invitation

admin.site.unregister(User)


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin):
    list_display = ["username", "email", "is_active", "is_staff", "last_login"]
    actions = ["purge_conversations"]

    def has_purge_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm(audit.PERMISSION)

    @admin.action(description="Purge all conversations of selected users", permissions=["purge"])
    def purge_conversations(
        self, request: HttpRequest, users: QuerySet[User]
    ) -> HttpResponse | None:
        return audit.confirm_and_purge(self, request, Conversation.objects.filter(owner__in=users))

    def delete_model(self, request: HttpRequest, obj: User) -> None:
        self.delete_queryset(request, User.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        theirs = Conversation.objects.filter(owner__in=queryset)
        audit.record(request, AuditEntry.Action.PURGED, theirs, "Deleted with its account.")
        purging.delete_accounts(queryset)

    def get_deleted_objects(self, objs: Iterable[User], request: HttpRequest) -> Any:
        """Counts alone: Django's own summary would list every message."""
        counts = purging.count(Conversation.objects.filter(owner__in=objs))
        missing = set() if self.has_purge_permission(request) else {"conversation"}
        return [str(user) for user in objs], vars(counts), missing, []


@admin.register(Invitation)
class InvitationAdmin(admin.ModelAdmin):
    list_display = ["__str__", "expires_at"]

    def has_change_permission(self, request: HttpRequest, obj: Invitation | None = None) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Invitation, form: Any, change: bool) -> None:
        link = request.build_absolute_uri(settings.ADVISOR_PUBLIC_URL + access.issue(obj))
        self.message_user(
            request,
            format_html("Pass this link on now, as it is shown only once: <code>{}</code>", link),
        )


admin.site.unregister([AccessFailureLog, AccessLog])
apps.get_app_config("axes").verbose_name = "Lockouts"

admin.site.login_form = AdminLoginForm
admin.site.login_template = "accounts/admin_login.html"
