"""Writing down what a release stores and offers. `record` runs this on that release's code."""

import json
import pkgutil
import re
from importlib import import_module
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.contrib import admin
from django.contrib.auth.models import User
from django.core.management import get_commands
from django.test import Client
from django.urls import get_resolver, reverse

from conversations.features.expenses.models import Claim
from conversations.models import Message
from tests.support.scripted import ScriptedModel
from tests.upgrade import filling, looking

PACKAGES = ["advisor_site", "conversations"]
DOCS = Path(__file__).parents[2] / "docs"


def contents(folder):
    with ScriptedModel() as model:
        settings.OLLAMA_URL = model.url
        token = filling.fill(model)
    ours = [model for model in apps.get_models() if model.__module__.startswith("conversations")]
    empty = [model.__name__ for model in ours if not model.objects.exists()]
    assert not empty, f"Make filling.py store these: {empty}"
    _write(folder, "rows", looking.rows())
    _write(folder, "export", looking.answer(token, "/export"))
    _write(folder, "api", {"token": token, "answers": dict(_answers(token))})


def interface(folder):
    settings.OLLAMA_URL = "unset://"
    commands = [name for name, app in get_commands().items() if app in PACKAGES]
    examples = [
        example
        for page in sorted(DOCS.glob("*.md"))
        for example in re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL)
    ]
    table = (DOCS / "operations.md").read_text().partition("## Settings")[2].partition("\n## ")[0]
    offered = {
        "pages": dict(_pages()),
        "operations": looking.operations(),
        "commands": {name: looking.arguments_of(name) for name in sorted(commands)},
        "settings": sorted(set(re.findall(r"`([A-Z]+_[A-Z_]+)`", table)) - {"OLLAMA_KEEP_ALIVE"}),
        "examples": examples,
    }
    _write(folder, "names", {name: looking.parameters_of(name) for name in _names()})
    _write(folder, "interface", offered)


def _answers(token):
    paths = ["/sessions", "/memory", "/claims"]
    for conversation in User.objects.get(username="ada").conversations.all():
        paths += [f"/sessions/{conversation.pk}", f"/sessions/{conversation.pk}/messages"]
        paths += [
            f"/sessions/{conversation.pk}/messages/{reply.pk}/receipt"
            for reply in conversation.messages.exclude(receipt=None)
        ]
    return [(path, looking.answer(token, path)) for path in paths]


def _pages():
    """The path of each named page, and the status with which it answers a GET."""
    ada = User.objects.get(username="ada")
    reply = Message.objects.owned_by(ada).filter(tool_calls__calculation__isnull=False).get()
    values = {
        "conversation_id": reply.conversation_id,
        "message_id": reply.pk,
        "calculation_id": reply.conversation.calculations.first().pk,
        "fact_id": ada.facts.first().pk,
        "claim_id": Claim.objects.filed().first().pk,
        "token_id": ada.api_tokens.get().pk,
        "slug": "finance",
    }
    paths = [
        reverse(name, kwargs={each: values.get(each, "unknown") for each in parameters})
        for name, ([(_, parameters)], *_) in get_resolver().reverse_dict.items()
        if isinstance(name, str)
    ]
    for model in filter(admin.site.is_registered, apps.get_models()):
        name = f"admin:{model._meta.app_label}_{model._meta.model_name}"
        paths += [reverse(f"{name}_changelist")]
        paths += [
            reverse(f"{name}_change", args=[row.pk]) for row in model.objects.order_by("pk")[:1]
        ]
    paths += [
        reverse("admin:transcript", args=[reply.conversation_id]),
        reverse("admin:transcript_receipt", args=[reply.pk]),
    ]
    browser = Client()
    browser.force_login(ada)
    return [(path, browser.get(path).status_code) for path in sorted([*paths, "/admin/"])]


def _names():
    """Every module, and each function and class that it defines."""
    for package in map(import_module, PACKAGES):
        for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            if ".migrations" not in found.name and not found.name.endswith("__main__"):
                yield found.name
                for name, value in vars(import_module(found.name)).items():
                    is_own = getattr(value, "__module__", "") == found.name
                    if (is_own or found.ispkg) and callable(value) and not name.startswith("_"):
                        yield f"{found.name}:{name}"


def _write(folder, name, value):
    text = json.dumps(value, ensure_ascii=False, indent=1)
    Path(folder, f"{name}.json").write_text(text + "\n", encoding="utf-8")
