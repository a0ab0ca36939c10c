from collections.abc import Iterable
from typing import Any

from django.contrib import admin
from django.contrib.admin.models import CHANGE, LogEntry
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html

from conversations.admin import audit
from conversations.erasure import purging
from conversations.models import AuditEntry, Conversation, PromptRecord
from conversations.models.conversation import ConversationQuerySet
from conversations.replies import prompt_records
from conversations.transfer.entries import cards_of

MESSAGES_PER_PAGE = 100
MAY_READ = "conversations.read_transcript"


@admin.register(Conversation)
class ConversationAdmin(audit.Uneditable):
    """A title is the user's own words, so it too is shown only with the transcript."""

    list_display = ["short_id", "owner", "assistant", "last_active_at", "kind"]
    list_filter = ["assistant", "last_active_at", "temporary", "owner"]
    list_select_related = ["owner", "assistant"]
    search_fields = ["owner__username", "^id"]
    search_help_text = "Search by username or ID."
    show_full_result_count = False
    # Names, since Django would link to pages that this member of staff may not open.
    fields = ["owner_name", "assistant_name", "memory", "created_at", "last_active_at"]
    actions = ["purge"]
    view_on_site = False  # Only its owner can open it there.

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        columns = list(self.list_display)
        if request.user.has_perm(MAY_READ):
            columns.insert(2, "transcript")
        return columns

    def get_fields(self, request: HttpRequest, obj: Conversation | None = None) -> list[Any]:
        return [*self.fields, *(["transcript"] if request.user.has_perm(MAY_READ) else [])]

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        return self.log_if_gone(request, object_id) or super().change_view(
            request, object_id, form_url, extra_context
        )

    def history_view(
        self, request: HttpRequest, object_id: str, extra_context: Any = None
    ) -> HttpResponse:
        return self.log_if_gone(request, object_id) or super().history_view(
            request, object_id, extra_context
        )

    def log_if_gone(self, request: HttpRequest, object_id: str) -> HttpResponse | None:
        """Recent actions go on linking to a conversation that has been purged."""
        may_see = request.user.has_perm("conversations.view_auditentry")
        if not may_see or self.get_object(request, object_id):
            return None
        self.message_user(request, "That conversation no longer exists. This is its log.", "info")
        log = reverse("admin:conversations_auditentry_changelist", query={"q": object_id})
        return redirect(log)

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        actions = super().get_actions(request)
        actions.pop("delete_selected", None)
        return actions

    @admin.action(description="Purge selected conversations", permissions=["delete"])
    def purge(self, request: HttpRequest, selected: ConversationQuerySet) -> HttpResponse | None:
        return audit.confirm_and_purge(self, request, selected)

    def get_deleted_objects(self, objs: Iterable[Conversation], request: HttpRequest) -> Any:
        counts = purging.count(Conversation.objects.filter(pk__in=[obj.pk for obj in objs]))
        return [str(obj) for obj in objs], vars(counts), set(), []

    def delete_model(self, request: HttpRequest, obj: Conversation) -> None:
        audit.purge(request, Conversation.objects.filter(pk=obj.pk), "Deleted from its page.")

    @admin.display(description="ID")
    def short_id(self, conversation: Conversation) -> str:
        return str(conversation.pk)[:8]

    @admin.display(description="Owner")
    def owner_name(self, conversation: Conversation) -> str:
        return conversation.owner.username

    @admin.display(description="Assistant")
    def assistant_name(self, conversation: Conversation) -> str:
        return conversation.assistant.name

    @admin.display(ordering="temporary")
    def kind(self, conversation: Conversation) -> str:
        return "Temporary" if conversation.temporary else "Kept"

    @admin.display
    def transcript(self, conversation: Conversation) -> str:
        url = reverse("admin:transcript", args=[conversation.pk])
        return format_html('<a href="{}">Read (this is logged)</a>', url)

    def get_urls(self) -> list[URLPattern]:
        guard = self.admin_site.admin_view
        return [
            path("<uuid:pk>/transcript/", guard(self.transcript_view), name="transcript"),
            path("receipt/<int:pk>/", guard(self.receipt_view), name="transcript_receipt"),
            *super().get_urls(),
        ]

    def transcript_view(self, request: HttpRequest, pk: str) -> HttpResponse:
        conversation = self.open_for_reading(request, "Read the transcript.", pk=pk)
        messages = conversation.messages.select_related("receipt")
        page = Paginator(messages, MESSAGES_PER_PAGE).get_page(request.GET.get("page"))
        cards = cards_of(conversation)
        return self.page(
            request,
            "transcript",
            conversation=conversation,
            page=page,
            first_cards=[] if page.has_previous() else cards.get(None),
            rows=[(message, cards.get(message.pk)) for message in page],
        )

    def receipt_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        conversation = self.open_for_reading(request, f"Read receipt {pk}.", messages=pk)
        reading = prompt_records.read(get_object_or_404(PromptRecord, pk=pk))
        return self.page(
            request, "receipt", title="Sources", conversation=conversation, reading=reading
        )

    def open_for_reading(self, request: HttpRequest, entry: str, **lookup: object) -> Conversation:
        if not request.user.has_perm(MAY_READ):
            raise PermissionDenied
        conversation = get_object_or_404(Conversation, **lookup)
        LogEntry.objects.log_actions(request.user.pk or 0, [conversation], CHANGE, entry)
        audit.record(request, AuditEntry.Action.READ, [conversation], entry)
        return conversation

    def page(self, request: HttpRequest, name: str, **context: object) -> HttpResponse:
        context = {"title": name.title(), **context}
        return TemplateResponse(request, f"admin/conversations/{name}.html", context)
