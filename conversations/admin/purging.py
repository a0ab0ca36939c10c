"""The confirmed purge that both conversations and users offer as an action."""

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from conversations import expiry
from conversations.models.conversation import ConversationQuerySet

PERMISSION = "conversations.delete_conversation"


def confirm_and_purge(
    model_admin: admin.ModelAdmin, request: HttpRequest, conversations: ConversationQuerySet
) -> HttpResponse | None:
    """Django's own confirmation would load, and list, every message."""
    if "confirmed" in request.POST:
        model_admin.message_user(request, f"Purged {expiry.purge(conversations)}.")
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
