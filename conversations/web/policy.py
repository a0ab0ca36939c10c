"""Choosing a conversation's policy. The form is made from each policy's own fields."""

import re
from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from conversations.errors import Refused
from conversations.memory import POLICIES, Policy
from conversations.memory.stored import prompts
from conversations.models import Assistant, Conversation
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


def _chosen(data: QueryDict) -> Policy:
    kind = POLICIES.get(data.get("policy", ""))
    if kind is None:
        raise Refused("Choose one of the kinds of memory in the list.")
    return OptionsForm(kind.model_validate({}), data).chosen()


def chosen_if_any(data: QueryDict) -> Policy | None:
    return _chosen(data) if data.get("policy") else None


def as_fields(policy: Policy | None) -> dict[str, str]:
    """As its form would send it."""
    if policy is None:
        return {}
    options = policy.model_dump(exclude={"policy"}, by_alias=False)
    fields = {f"{policy.policy}-{name}": str(value) for name, value in options.items()}
    return {"policy": policy.policy, **fields}


def first_choices(request: UserRequest) -> dict[str, Any]:
    """What was chosen before the first message, as arguments for `start` or `start_once`."""
    return {"policy": chosen_if_any(request.POST), "model": request.POST.get("model", "")}


def home_with(assistant: Assistant, policy: Policy | None, model: str) -> HttpResponse:
    """Until there is a conversation, the choices are kept in the empty page's address."""
    query = {
        "assistant": assistant.slug,
        **as_fields(policy),
        **({"model": model} if model else {}),
    }
    return redirect(reverse("home", query=query))


@require_http_methods(["GET", "POST"])
def choose_first(request: UserRequest, slug: str) -> HttpResponse:
    assistant = get_object_or_404(Assistant, slug=slug)
    if request.method == "POST":
        return home_with(assistant, _chosen(request.POST), request.GET.get("model", ""))
    default = POLICIES[assistant.default_memory].model_validate({})
    return _dialog(request, chosen_if_any(request.GET) or default)


@require_http_methods(["GET", "POST"])
def choose(request: UserRequest, conversation_id: UUID) -> HttpResponse:
    conversation = ownership.conversation(request.user, conversation_id)
    if request.method == "GET":
        return _dialog(request, conversation.policy, conversation)
    conversations.set_policy(conversation, _chosen(request.POST))
    context = {"conversation": conversation, "window_start": prompts.window_start(conversation)}
    return render(request, "chat/window_start.html", context)


def _dialog(
    request: UserRequest, current: Policy, conversation: Conversation | None = None
) -> HttpResponse:
    policies = {name: kind.model_validate({}) for name, kind in POLICIES.items()}
    policies[current.policy] = current
    context = {
        "conversation": conversation,
        "current": current,
        "forms": [OptionsForm(policy) for policy in policies.values()],
    }
    return render(request, "chat/policy.html", context)
