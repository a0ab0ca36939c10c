"""Choosing a conversation's policy. The form is made from each policy's own fields."""

import re
from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpResponse, QueryDict
from django.shortcuts import render
from django.views.decorators.http import require_http_methods

from conversations.errors import Refused
from conversations.memory import POLICIES, Policy
from conversations.memory.stored import prompts
from conversations.services import conversations, ownership
from conversations.web.requests import UserRequest


class WholeNumberField(forms.IntegerField):
    """Takes 2,048 and 2 048 as well as 2048."""

    widget = forms.TextInput(attrs={"inputmode": "numeric", "autocomplete": "off"})

    def to_python(self, value: Any) -> int | None:
        text = str(value or "").strip()
        if re.fullmatch(r"\d{1,3}([,.\s]\d{3})+", text):
            text = re.sub(r"\D", "", text)
        return super().to_python(text)


class OptionsForm(forms.Form):
    def __init__(self, policy: Policy, data: QueryDict | None = None) -> None:
        super().__init__(data, prefix=policy.policy, initial=policy.model_dump(), label_suffix="")
        self.policy = policy
        for name, schema in policy.model_json_schema(by_alias=False)["properties"].items():
            if name != "policy":
                self.fields[name] = _field(schema)

    def chosen(self) -> Policy:
        for name, errors in self.errors.items():
            raise Refused(f"{self[name].label}: {errors[0]}")
        return self.policy.model_validate(self.cleaned_data)


def _field(schema: dict[str, Any]) -> forms.Field:
    wording = {"label": schema["title"], "help_text": schema.get("description", "")}
    if schema["type"] == "boolean":
        return forms.BooleanField(required=False, **wording)
    return WholeNumberField(
        min_value=schema.get("minimum"), max_value=schema.get("maximum"), **wording
    )


def _posted(data: QueryDict) -> Policy:
    kind = POLICIES.get(data.get("policy", ""))
    if kind is None:
        raise Refused("Choose one of the kinds of memory in the list.")
    return OptionsForm(kind.model_validate({}), data).chosen()


def first_choices(request: UserRequest) -> dict[str, Any]:
    """What was chosen before the first message, as arguments for `start_once`."""
    data = request.POST
    return {
        "policy": _posted(data) if data.get("policy") else None,
        "model": data.get("model", ""),
    }


@require_http_methods(["GET", "POST"])
def choose(request: UserRequest, conversation_id: UUID) -> HttpResponse:
    conversation = ownership.conversation(request.user, conversation_id)
    policies = {name: kind.model_validate({}) for name, kind in POLICIES.items()}
    policies[conversation.policy.policy] = conversation.policy
    context: dict[str, object] = {"conversation": conversation}
    if request.method == "GET":
        context["forms"] = [OptionsForm(policy) for policy in policies.values()]
        return render(request, "chat/policy.html", context)
    conversations.set_policy(conversation, _posted(request.POST))
    context["window_start"] = prompts.window_start(conversation)
    return render(request, "chat/window_start.html", context)
