from typing import Any

from django.conf import settings
from django.contrib import admin
from django.http import HttpRequest
from django.utils.html import format_html

from conversations.models import Invitation
from conversations.services import accounts


@admin.register(Invitation)
class InvitationAdmin(admin.ModelAdmin):
    list_display = ["__str__", "expires_at"]

    def has_change_permission(self, request: HttpRequest, obj: Invitation | None = None) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Invitation, form: Any, change: bool) -> None:
        link = request.build_absolute_uri(settings.ADVISOR_PUBLIC_URL + accounts.issue(obj))
        self.message_user(
            request,
            format_html("Pass this link on now, as it is shown only once: <code>{}</code>", link),
        )
