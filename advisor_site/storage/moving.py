"""Copying a SQLite installation into an empty PostgreSQL database."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import psycopg
from django.apps import apps
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Model
from django.db.utils import ConnectionHandler
from django.utils import timezone

from conversations.models import WorkerHeartbeat

SOURCE = "moving_from"
ROWS_PER_READ = 200


def move(path: Path) -> None:
    """One transaction copies every row, so a failure leaves only empty tables."""
    if connection.vendor != "postgresql":
        raise CommandError("DATABASE_URL is not set. Set it to the empty PostgreSQL database.")
    if not path.is_file():
        raise CommandError(f"There is no {path}. Set ADVISOR_DATA_DIR to the old data folder.")
    with _snapshot_of(path):
        _refuse_users()
        call_command("migrate", interactive=False, verbosity=0)
        models = [m for m in apps.get_models(include_auto_created=True) if not m._meta.proxy]
        tables = ", ".join(f'"{model._meta.db_table}"' for model in models)
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute(f"LOCK {tables}")
            _refuse_users()
            # The source has its own ids for what migrations create, such as permissions.
            cursor.execute(f"TRUNCATE {tables} RESTART IDENTITY")
            for model in models:
                _copy(model)
                _continue_ids(model)
            cursor.execute(f"ANALYZE {tables}")


@contextmanager
def _snapshot_of(path: Path) -> Iterator[None]:
    read_only = {"ENGINE": "django.db.backends.sqlite3", "NAME": f"{path.as_uri()}?mode=ro"}
    with closing(ConnectionHandler({"default": {}, SOURCE: read_only})[SOURCE]) as source:
        connections[SOURCE] = source
        try:
            source.cursor().execute("BEGIN")
            executor = MigrationExecutor(source)
        except DatabaseError as error:
            raise CommandError(f"{path} cannot be read: {error}. Restore a backup.") from None
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            raise CommandError(
                f"{path} is from an older version. Run `advisor migrate` without DATABASE_URL."
            )
        if (
            WorkerHeartbeat.objects.using(SOURCE)
            .filter(at__gt=timezone.now() - WorkerHeartbeat.PATIENCE)
            .exists()
        ):
            raise CommandError(
                "Advisor is running on SQLite, and what is said from now on would be left behind. "
                f"Stop it, wait {WorkerHeartbeat.PATIENCE.seconds} seconds, and try again."
            )
        yield


def _refuse_users() -> None:
    if User._meta.db_table in connection.introspection.table_names() and User.objects.exists():
        raise CommandError("The PostgreSQL database already has users. Name an empty one.")


def _copy(model: type[Model]) -> None:
    table, fields = model._meta.db_table, model._meta.concrete_fields
    columns = ", ".join(f'"{field.column}"' for field in fields)
    rows = model._base_manager.using(SOURCE).order_by("pk").values_list()
    target = connections["default"]
    try:
        with target.cursor() as cursor, cursor.copy(f'COPY "{table}" ({columns}) FROM STDIN') as to:
            for row in rows.iterator(ROWS_PER_READ):
                values = zip(fields, row, strict=True)
                to.write_row([field.get_db_prep_save(value, target) for field, value in values])
    except psycopg.Error as error:
        cause = str(error).splitlines()[0]  # The rest may quote a message.
        raise CommandError(
            f"Nothing was moved, as PostgreSQL refused {table}: {cause}. Mend that and try again."
        ) from None


def _continue_ids(model: type[Model]) -> None:
    """From the last id ever given, not the highest left: prompt records name deleted rows by id."""
    table = model._meta.db_table
    with connections[SOURCE].cursor() as source, connection.cursor() as target:
        source.execute("SELECT seq FROM sqlite_sequence WHERE name = %s AND seq > 0", [table])
        for (last,) in source.fetchall():
            target.execute(
                "SELECT setval(pg_get_serial_sequence(%s, %s), %s)",
                [table, model._meta.pk.column, last],
            )
