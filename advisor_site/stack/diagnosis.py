"""The checks of `advisor doctor`. None of them starts or mends anything."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.conf import settings
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor

from advisor_site.celery import app
from conversations.llm.errors import ModelError, ModelMissing
from conversations.model_server import chat_client
from conversations.models import ModelStatus, Pulse
from conversations.preparation import wanted_models


@dataclass(frozen=True)
class Finding:
    subject: str
    fact: str
    remedy: str = ""
    """Empty when all is well."""


def findings() -> Iterator[Finding]:
    """A check is left out when one that it depends on has failed."""
    stored = list(database())
    server = model_server()
    has_tables = not any(finding.remedy for finding in stored)
    yield from stored
    yield broker()
    if has_tables:
        yield worker()
    yield server
    if has_tables and not server.remedy:
        yield from map(model, wanted_models())


def database() -> Iterator[Finding]:
    try:
        executor = MigrationExecutor(connection)
    except DatabaseError as error:
        remedy = f"Check that {connection.settings_dict['NAME']} is writable, or restore a backup."
        yield Finding("Database", f"It cannot be read ({error}).", remedy)
        return
    yield Finding("Database", f"{connection.display_name}, {connection.settings_dict['NAME']}")
    if pending := executor.migration_plan(executor.loader.graph.leaf_nodes()):
        yield Finding("Migrations", f"{len(pending)} are not applied.", "Run `advisor migrate`.")
    else:
        yield Finding("Migrations", "All are applied.")


def broker() -> Finding:
    with app.connection_for_write() as link:
        try:
            waiting = link.SimpleQueue(app.conf.task_default_queue).qsize()
        except link.connection_errors as error:
            remedy = "Stop Advisor and delete queue.sqlite3 in the data folder; nothing is lost."
            return Finding("Broker", f"It cannot be used ({error}).", remedy)
    return Finding("Broker", f"Tasks waiting: {waiting}.")


def worker() -> Finding:
    if Pulse.is_recent():
        return Finding("Worker", "It runs the scheduled tasks.")
    fact = f"None has run a task in the last {Pulse.PATIENCE.seconds} seconds."
    return Finding("Worker", fact, "Run `advisor serve`; if it is running, read its output.")


def model_server() -> Finding:
    if chat_client().answers():
        return Finding("Model server", f"Ollama answers at {settings.OLLAMA_URL}.")
    if settings.OLLAMA_IS_MANAGED:
        remedy = "Run `advisor serve`, which starts Ollama or says how to install it."
    else:
        remedy = "Start Ollama there, or correct OLLAMA_HOST."
    return Finding("Model server", f"Ollama does not answer at {settings.OLLAMA_URL}.", remedy)


def model(name: str) -> Finding:
    subject, status = f"Model {name}", ModelStatus.of(name)
    try:
        chat_client().describe(name)
    except ModelMissing:
        if status.is_preparing:
            return Finding(subject, f"{status.detail}.", "Wait for that to finish.")
        stand_in = f"; {status.starter} stands in" if status.starter else ""
        remedy = "Run `advisor prepare_models`, or choose another with ADVISOR_MODEL."
        return Finding(subject, f"It is not installed{stand_in}.", remedy)
    except ModelError as error:
        return Finding(subject, str(error), "Check the model's name, and Ollama's log.")
    return Finding(subject, "It is installed.")
