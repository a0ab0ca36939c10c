import os

import pytest
from hypothesis import settings as hypothesis_settings

from conversations.inference.clients import _ollama
from conversations.models import Assistant
from conversations.replies import generation
from conversations.services import chat, conversations
from tests.support.ollama import ollama  # noqa: F401
from tests.support.scripted import ScriptedModel
from tests.support.services import ON_POSTGRES, postgres_programs

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")

pytest_plugins = ["tests.support.browser"]

PASSWORD = "correct horse battery"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        has_a_fixture = {"db", "transactional_db"} & set(item.fixturenames)
        if has_a_fixture or item.get_closest_marker("django_db"):
            item.add_marker("database")


@pytest.fixture(scope="session")
def shipped_assistants(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock():
        return list(Assistant.objects.all())


@pytest.fixture(autouse=True)
def restore_shipped_rows(request):
    """A transactional test empties every table, including what migrations filled."""
    if {"db", "transactional_db"} & set(request.fixturenames):
        shipped = request.getfixturevalue("shipped_assistants")
        request.getfixturevalue("db")
        Assistant.objects.bulk_create(shipped, ignore_conflicts=True)


@pytest.fixture
def model(settings, monkeypatch):
    """A scripted model server, which the settings point to."""
    monkeypatch.setattr(generation, "RETRY_AFTER_SECONDS", (0.01, 0.01, 0.01))
    with ScriptedModel() as server:
        settings.OLLAMA_URL = server.url
        yield server
    _ollama.cache_clear()  # A client learns, and a later server may get the same port.


@pytest.fixture(autouse=True)
def no_real_model_server(settings):
    """Keeps a test without `model` away from any Ollama that runs on this machine."""
    settings.OLLAMA_URL = "unset://"


@pytest.fixture(autouse=True)
def client_programs(monkeypatch):
    """pg_dump refuses a server that is newer than itself."""
    if ON_POSTGRES:
        monkeypatch.setenv("PATH", str(postgres_programs()), prepend=os.pathsep)


@pytest.fixture
def user(db, django_user_model):
    return django_user_model.objects.create_user("owner", password=PASSWORD)


@pytest.fixture
def outsider(db, django_user_model):
    return django_user_model.objects.create_user("outsider", password=PASSWORD)


@pytest.fixture
def conversation(user):
    return conversations.start(user)


@pytest.fixture
def ask(model):
    """Send a message, do the worker's job in this thread, and return the finished reply."""

    def ask(conversation, text, *replies):
        model.will(*replies)
        reply = chat.send(conversation, text)
        generation.answer_waiting()
        reply.refresh_from_db()
        return reply

    return ask
