import re

from django import forms
from django.conf import settings
from django.contrib import admin
from django.http import HttpRequest

from conversations.memory import Prompt
from conversations.memory.stored.prompts import budget_for
from conversations.models import Assistant, ModelStatus
from conversations.tools.registry import TOOLS
from conversations.tools.tool import spec_of

MOST_OF_PROMPT = 0.9
NAME_LENGTH = 200


class AssistantForm(forms.ModelForm):
    tools = forms.MultipleChoiceField(
        choices=[(name, name) for name in TOOLS],
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="Keep them few: each is described in every prompt.",
    )

    def clean_other_models(self) -> str:
        text: str = self.cleaned_data["other_models"]
        for name in filter(None, map(str.strip, text.splitlines())):
            if len(name) > NAME_LENGTH or re.search(r"[\s,]", name):
                raise forms.ValidationError(
                    f"{name[:50]!r} is not a model's name. Write one a line, "
                    f"of at most {NAME_LENGTH} characters."
                )
            if name == settings.ADVISOR_EMBED_MODEL:
                raise forms.ValidationError(f"{name} is the embedding model, and cannot chat.")
        return text

    def clean(self) -> None:
        super().clean()
        data = self.cleaned_data
        draft = Assistant(model=data.get("model", ""), other_models=data.get("other_models", ""))
        contexts = [ModelStatus.of(name).context_tokens for name in draft.allowed_models]
        budget = budget_for(min(filter(None, contexts), default=None))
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
