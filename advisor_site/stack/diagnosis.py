"""The checks of `advisor doctor`. None of them starts or mends anything."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from kombu.exceptions import OperationalError

from advisor_site.stack.schedule import waiting_tasks
from conversations.inference import slots
from conversations.inference.clients import chat_client, client_of, embed_client, ollama_client
from conversations.inference.preparation import wanted_models
from conversations.llm.errors import ModelError, ModelMissing, Unreachable
from conversations.llm.hosted import Hosted
from conversations.models import ModelStatus, WorkerHeartbeat


@dataclass(frozen=True)
class Finding:
    subject: str
    fact: str
    remedy: str = ""
    """Empty when all is well."""


def findings() -> Iterator[Finding]:
    """A check is left out when one that it depends on has failed."""
    stored = list(database())
    has_tables = not any(finding.remedy for finding in stored)
    yield from stored
    yield broker()
    yield storage()
    if has_tables:
        yield worker()
    clients = [chat_client(), *([embed_client()] if settings.ADVISOR_EMBED_MODEL else [])]
    for client in dict.fromkeys(clients):
        server = provider(client) if isinstance(client, Hosted) else ollama()
        yield server
        if client is chat_client() and not isinstance(client, Hosted) and not server.remedy:
            yield cache_slots()
        if has_tables and not server.remedy:
            yield from (model(name) for name in wanted_models() if client_of(name) is client)


def database() -> Iterator[Finding]:
    if pool := getattr(connection, "pool", None):
        pool.timeout = 3  # Nobody else is using it, so a longer wait would not help.
    try:
        executor = MigrationExecutor(connection)
    except DatabaseError as error:
        remedy = f"Check that {connection.settings_dict['NAME']} is writable, or restore a backup."
        if connection.vendor == "postgresql":
            remedy = "Start PostgreSQL, or correct DATABASE_URL."
        yield Finding("Database", f"It cannot be read ({error}).", remedy)
        return
    yield Finding("Database", f"{connection.display_name}, {connection.settings_dict['NAME']}")
    if pending := executor.migration_plan(executor.loader.graph.leaf_nodes()):
        yield Finding("Migrations", f"{len(pending)} are not applied.", "Run `advisor migrate`.")
    else:
        yield Finding("Migrations", "All are applied.")


def broker() -> Finding:
    try:
        return Finding("Broker", f"Tasks waiting: {waiting_tasks()}.")
    except OperationalError as error:
        if settings.REDIS_URL:
            remedy = "Start Redis, or correct REDIS_URL; nothing is lost."
        else:
            remedy = "Stop Advisor and delete queue.sqlite3 in the data folder; nothing is lost."
        return Finding("Broker", f"It cannot be used ({error}).", remedy)


def storage() -> Finding:
    try:
        default_storage.delete(default_storage.save("doctor", ContentFile(b"A trial.")))
    except Exception as error:  # Each kind of storage has errors of its own.
        remedy = "Check the data folder, or ADVISOR_STORAGE_URL and that its bucket exists."
        return Finding("File storage", f"It cannot be written ({error}).", remedy)
    return Finding("File storage", "It can be written.")


def worker() -> Finding:
    if WorkerHeartbeat.is_recent():
        return Finding("Worker", "It runs the scheduled tasks.")
    fact = f"None has run a task in the last {WorkerHeartbeat.PATIENCE.seconds} seconds."
    remedy = (
        "Run `advisor serve`, or both `advisor worker` and `advisor schedule`; "
        "if they are running, read their output."
    )
    return Finding("Worker", fact, remedy)


def provider(client: Hosted) -> Finding:
    subject, prefix = f"Provider {client.endpoint.provider}", client.endpoint.prefix
    try:
        client.check()
    except Unreachable:
        remedy = f"Check the network, or correct {prefix}_BASE_URL."
        return Finding(subject, f"It does not answer at {client.url}.", remedy)
    except ModelError as error:
        return Finding(subject, f"It would not list its models at {client.url}.", str(error))
    return Finding(subject, f"It answers at {client.url}.")


def ollama() -> Finding:
    if ollama_client().answers():
        return Finding("Model server", f"Ollama answers at {settings.OLLAMA_URL}.")
    if settings.OLLAMA_IS_MANAGED:
        remedy = "Run `advisor serve`, which starts Ollama or says how to install it."
    else:
        remedy = "Start Ollama there, or correct OLLAMA_HOST."
    return Finding("Model server", f"Ollama does not answer at {settings.OLLAMA_URL}.", remedy)


def cache_slots() -> Finding:
    """One slot is no fault, so the advice is part of the fact."""
    if (count := slots.count()) > 1:
        return Finding("Slots", f"Ollama is taken to keep {count} users' prompts.")
    return Finding(
        "Slots",
        "Ollama is taken to keep one prompt, so users displace each other's. If memory allows, set "
        "OLLAMA_NUM_PARALLEL=4 for Ollama and Advisor, and for Ollama OLLAMA_MULTIUSER_CACHE=1 and "
        "OLLAMA_NEW_ENGINE=1. Some models cannot: see Slots in docs/operations.md.",
    )


def model(name: str) -> Finding:
    subject, status = f"Model {name}", ModelStatus.of(name)
    if isinstance(client_of(name), Hosted):
        return Finding(subject, "It is left to the provider; only using it checks its name.")
    try:
        ollama_client().describe(name)
    except ModelMissing:
        if status.is_preparing:
            return Finding(subject, f"{status.detail}.", "Wait for that to finish.")
        stand_in = f"; {status.starter} stands in" if status.starter else ""
        remedy = "Run `advisor prepare_models`, or choose another with ADVISOR_MODEL."
        return Finding(subject, f"It is not installed{stand_in}.", remedy)
    except ModelError as error:
        return Finding(subject, str(error), "Check the model's name, and Ollama's log.")
    return Finding(subject, "It is installed.")
