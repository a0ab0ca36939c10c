"""What each release offered still answers."""

import os
import runpy
from dataclasses import replace
from importlib import import_module
from unittest import mock

import pytest
from django.contrib.auth.models import User

import advisor_site.settings
from advisor_site.celery import app
from conversations.memory import Prompt
from conversations.models import Assistant
from conversations.moved import MEMBERS, MODULES, NAMES
from conversations.services import conversations
from conversations.tools.registry import TOOLS
from conversations.tools.tool import Tool
from tests.upgrade import looking

# For each setting, a value that is not its default. None of these addresses is called.
SAMPLES = {
    "ADVISOR_ALLOWED_HOSTS": "intranet",
    "ADVISOR_API_KEY": "key",
    "ADVISOR_BASE_URL": "http://chat.invalid",
    "ADVISOR_CONTEXT_TOKENS": "4096",
    "ADVISOR_DAILY_TOKENS": "50000",
    "ADVISOR_DATABASE_POOL": "5",
    "ADVISOR_DATA_DIR": "data",
    "ADVISOR_EMAIL_FROM": "help@example.org",
    "ADVISOR_EMBED_API_KEY": "other",
    "ADVISOR_EMBED_BASE_URL": "http://embed.invalid",
    "ADVISOR_EMBED_MODEL": "embedder",
    "ADVISOR_EMBED_PROVIDER": "openai",
    "ADVISOR_GRACE": "1s",
    "ADVISOR_KEEP_ALIVE": "12h",
    "ADVISOR_LEASE": "45s",
    "ADVISOR_METRICS_TOKEN": "secret",
    "ADVISOR_MODEL": "model",
    "ADVISOR_MODEL_CALLS": "7",
    "ADVISOR_OIDC_ADMIN_GROUP": "it",
    "ADVISOR_OIDC_APPROVER_GROUP": "leads",
    "ADVISOR_OIDC_CLIENT_ID": "advisor",
    "ADVISOR_OIDC_CLIENT_SECRET": "secret",
    "ADVISOR_OIDC_GROUPS_CLAIM": "roles",
    "ADVISOR_OIDC_ISSUER": "https://id.invalid",
    "ADVISOR_OIDC_NAME": "Acme",
    "ADVISOR_OIDC_PAYER_GROUP": "finance",
    "ADVISOR_OIDC_SCOPES": "openid",
    "ADVISOR_OIDC_SHARED_GROUPS": "Sales",
    "ADVISOR_OIDC_USER_GROUP": "staff",
    "ADVISOR_OPEN_SIGNUP": "true",
    "ADVISOR_PROVIDER": "anthropic",
    "ADVISOR_PUBLIC_URL": "https://advisor.example.org",
    "ADVISOR_RATE_LIMIT": "0",
    "ADVISOR_RECALL_TOKENS": "10",
    "ADVISOR_REPLY_TOKENS": "100",
    "ADVISOR_RETENTION": "90d",
    "ADVISOR_SECRET_KEY": "secret",
    "ADVISOR_STAND_IN": "small",
    "ADVISOR_STORAGE_URL": "file:///files",
    "ADVISOR_TIMEOUT": "PT30M",
    "ADVISOR_TOKEN_COUNTER": "words",
    "ADVISOR_URL_PREFIX": "/advisor",
    "ADVISOR_WARMING": "false",
    "DATABASE_URL": "postgresql://user@database.invalid/name",
    "EMAIL_URL": "smtp://mail.invalid:25",
    "OLLAMA_HOST": "ollama.invalid",
    "OLLAMA_NUM_PARALLEL": "3",
    "REDIS_URL": "redis://broker.invalid",
}
# Holders of a function's working state. `store`, `form_for` and `read`, which used them, remain.
WITHDRAWN = {
    "conversations.transfer.importing:Batch",
    "conversations.web.calculator_form:Box",
    "conversations.web.calculator_form:Form",
}


@pytest.fixture
def offered(recorded):
    return recorded("interface")


def test_pages(upgraded, offered, client):
    client.force_login(User.objects.get(username="ada"))

    for path, then in offered["pages"].items():
        response = client.get(path)
        assert response.resolver_match.func, path
        assert response.status_code < 400 or response.status_code == then, path


def test_api_operations(offered, db):
    assert set(offered["operations"]) <= set(looking.operations())


def test_commands_and_flags(offered):
    for command, then in offered["commands"].items():
        now = looking.arguments_of(command)
        assert then.keys() <= now.keys(), command
        assert required(now) <= required(then), command


def test_each_setting_has_an_effect(offered, tmp_path, monkeypatch):
    def settings_without(*names):
        given = {name: value for name, value in SAMPLES.items() if name not in names}
        with mock.patch.dict(os.environ, given | {"HOME": str(tmp_path)}, clear=True):
            found = runpy.run_path(advisor_site.settings.__file__)
        return {name: value for name, value in found.items() if name.isupper()}

    monkeypatch.chdir(tmp_path)
    for name in offered["settings"]:
        # Mail cannot be had without a public address.
        others = ["EMAIL_URL"] if name == "ADVISOR_PUBLIC_URL" else []
        others += ["ADVISOR_OIDC_ISSUER"] if name.startswith("ADVISOR_OIDC_CLIENT") else []
        usual, again = settings_without(*others), settings_without(*others)
        changed = settings_without(name, *others)
        assert any(usual[key] == again[key] != changed.get(key) for key in usual), name


def test_python_examples(offered):
    for example in offered["examples"]:
        exec(example, {"__name__": __name__})


def test_python_names(offered, recorded):
    renamed = {old: new for names in MEMBERS.values() for old, new in names.items()}
    for name, then in (recorded("names") | offered.get("names", {})).items():
        if name in WITHDRAWN:
            continue
        now = looking.parameters_of(name)
        if then and not NAMES.get(name, "").startswith("django."):
            today = {old: renamed[old] for old in renamed.keys() - now["required"].keys()}
            positional = [today.get(each, each) for each in then["positional"]]
            wanted = {today.get(each, each): value for each, value in then["required"].items()}
            assert now["positional"][: len(positional)] == positional, name
            assert wanted.keys() <= now["required"].keys(), name
            assert required(now["required"]) <= required(wanted), name


def test_a_moved_module_is_the_same_module():
    for old, new in MODULES.items():
        package, _, name = old.rpartition(".")
        assert getattr(__import__(package, fromlist=[name]), name) is import_module(new)


def test_renamed_arguments_and_fields(conversation):
    prompt = replace(Prompt("", "", open_work="A draft"), open_work="Another")
    assert (prompt.open_work, prompt.feature_notes) == ("Another", "Another")

    message = conversation.messages.create(turn=1, role="user", mined=True)
    assert conversation.messages.filter(mined=True).update(lap=3) == 1
    message.refresh_from_db()
    assert (message.read_for_facts, message.queue_round, message.lap) == (True, 3, 3)


def test_a_tool_that_brings_its_own_note(conversation, ask, model, monkeypatch):
    class Noting(Tool):
        """Does nothing."""

        tool_name = "noting"

        @staticmethod
        def open_work(conversation, today):
            return "A note of its own"

    monkeypatch.setitem(TOOLS, "noting", Noting)
    Assistant.objects.update(tools=["noting"])

    ask(conversations.start(conversation.owner), "Hello")

    assert "A note of its own" in str(model.last_prompt())


def test_tasks_keep_their_names():
    names = "answer chores warm warm_new index tidy sweep expire".split()  # noqa: SIM905
    app.loader.import_default_modules()

    assert {f"conversations.tasks.{name}" for name in names} <= app.tasks.keys()


def required(arguments):
    return {name for name, is_required in arguments.items() if is_required}
