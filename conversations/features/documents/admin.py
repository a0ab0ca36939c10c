"""Giving an assistant a document, for all its users. Users' own files are never shown here."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html

from conversations.files import store
from conversations.models import Assistant
from conversations.services import files

from .models import KIND, AssistantDocument
from .reader import DocumentReader


class UploadForm(forms.ModelForm):
    assistant = forms.ModelChoiceField(
        Assistant.objects.all(), help_text="Every user can ask about the file, and download it."
    )
    upload = forms.FileField(
        label="File",
        help_text="PDF, Word, Markdown or text. The list shows whether it could be read.",
        widget=forms.FileInput({"accept": ",".join(DocumentReader.suffixes)}),
    )

    def clean_upload(self) -> Any:
        if self.cleaned_data["upload"].size > store.MAX_BYTES:
            raise forms.ValidationError(store.TOO_LARGE)
        return self.cleaned_data["upload"]


@admin.register(AssistantDocument)
class AssistantDocumentAdmin(admin.ModelAdmin):
    form = UploadForm
    list_display = ["name", "assistant", "state", "outcome", "created_at"]
    list_filter = ["assistant"]

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        return AssistantDocument.objects.exclude(assistant=None).select_related("assistant")

    def get_fields(self, request: HttpRequest, obj: AssistantDocument | None = None) -> Any:
        return [*self.list_display, "download"] if obj else ["assistant", "upload"]

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def download(self, file: AssistantDocument) -> str:
        return format_html('<a href="{}">{}</a>', file.get_absolute_url(), file.name)

    def save_model(
        self, request: HttpRequest, obj: AssistantDocument, form: Any, change: bool
    ) -> None:
        data = form.cleaned_data
        added = files.add_for_assistant(data["assistant"], data["upload"], KIND)
        obj.pk, obj.name = added.pk, added.name

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django would list every passage and word."""
        return [str(file) for file in objs], {"documents": len(objs)}, set(), []

    def delete_model(self, request: HttpRequest, obj: AssistantDocument) -> None:
        files.remove(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet) -> None:
        for file in queryset:
            files.remove(file)
