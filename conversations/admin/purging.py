"""The confirmed purge that both conversations and users offer as an action."""

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from conversations import expiry
from conversations.admin import audit
from conversations.models import AuditEntry
from conversations.models.conversation import ConversationQuerySet

PERMISSION = "conversations.delete_conversation"


def purge(request: HttpRequest, conversations: ConversationQuerySet, detail: str) -> expiry.Counts:
    """Recorded first, so that a purge which is cut short still leaves its record."""
    audit.record(request, AuditEntry.Action.PURGED, conversations.all(), detail)
    return expiry.purge(conversations)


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
        "counts": expiry.count(conversations),
        "selection": [
            (name, value)
            for name in ["action", "select_across", "_selected_action"]
            for value in request.POST.getlist(name)
        ],
    }
    return TemplateResponse(request, "admin/conversations/purge.html", context)
