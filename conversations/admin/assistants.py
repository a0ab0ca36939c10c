from django import forms
from django.contrib import admin
from django.http import HttpRequest

from conversations.inference.chat import ChatModel
from conversations.memory import Prompt
from conversations.memory.stored.prompts import budget_for
from conversations.models import Assistant
from conversations.tools.registry import TOOLS
from conversations.tools.tool import spec_of

MOST_OF_PROMPT = 0.9


class AssistantForm(forms.ModelForm):
    tools = forms.MultipleChoiceField(
        choices=[(name, name) for name in TOOLS],
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="Keep them few: each is described in every prompt.",
    )

    def clean(self) -> None:
        super().clean()
        data = self.cleaned_data
        model = ChatModel(Assistant(model=data.get("model", "")))
        budget = budget_for(model.status.context_tokens)
        tools = tuple(spec_of(TOOLS[name]) for name in data.get("tools", []))
        prompt = Prompt(data.get("system_prompt", ""), "", tools=tools)
        taken, limit = sum(prompt.tokens(budget).values()), int(budget.for_prompt * MOST_OF_PROMPT)
        if taken > limit:
            self.add_error(
                "system_prompt",
                f"With its tools this is about {taken:,} tokens long. The model's context of "
                f"{budget.context:,} has room for {limit:,}, beside a message and its reply. "
                "Shorten it, or give it fewer tools.",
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
