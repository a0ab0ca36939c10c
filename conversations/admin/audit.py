"""The record of who read and who purged. Django's own log goes with a deleted account."""

from collections.abc import Iterable

from django.contrib import admin
from django.http import HttpRequest

from conversations.models import AuditEntry, Conversation


def record(
    request: HttpRequest, action: str, conversations: Iterable[Conversation], detail: str
) -> None:
    AuditEntry.objects.bulk_create(
        AuditEntry(
            staff_name=request.user.get_username(),
            action=action,
            conversation=conversation.pk,
            owner_id=conversation.owner_id,
            detail=detail,
        )
        for conversation in conversations
    )


@admin.register(AuditEntry)
class AuditEntryAdmin(admin.ModelAdmin):
    list_display = ["at", "staff_name", "action", "conversation", "whose", "detail"]
    list_display_links = None
    list_filter = ["action", "at"]
    list_select_related = ["owner"]
    search_fields = ["staff_name", "owner__username", "^conversation"]
    search_help_text = "Search by username, or by a conversation's ID."

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: AuditEntry | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: AuditEntry | None = None) -> bool:
        return False

    @admin.display(ordering="owner__username")
    def whose(self, entry: AuditEntry) -> str:
        return entry.owner.username if entry.owner else "(account deleted)"
