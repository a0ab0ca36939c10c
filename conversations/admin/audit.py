"""The record of who read and who purged, and the purge that leaves one.

Django's own log goes with a deleted account.
"""

from collections.abc import Iterable

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from conversations.erasure import purging
from conversations.models import AuditEntry, Conversation
from conversations.models.conversation import ConversationQuerySet

PERMISSION = "conversations.delete_conversation"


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


class Uneditable(admin.ModelAdmin):
    """Not even a superuser adds or changes a row here."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False


class ReadOnly(Uneditable):
    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False


@admin.register(AuditEntry)
class AuditEntryAdmin(ReadOnly):
    list_display = ["at", "staff_name", "action", "conversation", "whose", "detail"]
    list_display_links = None
    list_filter = ["action", "at"]
    list_select_related = ["owner"]
    search_fields = ["staff_name", "owner__username", "^conversation"]
    search_help_text = "Search by username, or by a conversation's ID."

    @admin.display(ordering="owner__username")
    def whose(self, entry: AuditEntry) -> str:
        return entry.owner.username if entry.owner else "(account deleted)"


def purge(request: HttpRequest, conversations: ConversationQuerySet, detail: str) -> purging.Counts:
    """Recorded first, so that a purge which is cut short still leaves its record."""
    record(request, AuditEntry.Action.PURGED, conversations.all(), detail)
    return purging.purge(conversations)


def confirm_and_purge(
    model_admin: admin.ModelAdmin, request: HttpRequest, conversations: ConversationQuerySet
) -> HttpResponse | None:
    """Django's own confirmation would load, and list, every message."""
    if "confirmed" in request.POST:
        model_admin.log_deletions(request, conversations.all())
        counts = purge(request, conversations, "Purged from a list.")
        model_admin.message_user(request, f"Purged {counts}.")
        return None
    context = {
        **model_admin.admin_site.each_context(request),
        "title": "Purge conversations",
        "counts": purging.count(conversations),
        "selection": [
            (name, value)
            for name in ["action", "select_across", "_selected_action"]
            for value in request.POST.getlist(name)
        ],
    }
    return TemplateResponse(request, "admin/conversations/purge.html", context)
