from django import forms
from django.contrib import admin
from django.http import HttpRequest

from conversations.models import Assistant
from conversations.tools.registry import TOOLS


class AssistantForm(forms.ModelForm):
    tools = forms.MultipleChoiceField(
        choices=[(name, name) for name in TOOLS],
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="Keep them few: each is described in every prompt.",
    )


@admin.register(Assistant)
class AssistantAdmin(admin.ModelAdmin):
    form = AssistantForm
    list_display = ["name", "slug", "wanted_model", "temperature", "thinking", "default_memory"]

    def get_readonly_fields(self, request: HttpRequest, obj: Assistant | None = None) -> list[str]:
        # Scripts name an assistant by its slug.
        return ["slug"] if obj else []

    def has_delete_permission(self, request: HttpRequest, obj: Assistant | None = None) -> bool:
        is_default = obj is not None and obj.slug == Assistant.DEFAULT_SLUG
        return not is_default and super().has_delete_permission(request, obj)
