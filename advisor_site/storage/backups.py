"""Backing up and restoring, with the checks that both kinds of database share."""

from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from django.apps import apps
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection
from django.db.migrations.loader import MigrationLoader
from django.template.defaultfilters import pluralize

from advisor_site.storage import files, postgres, sqlite
from conversations.erasure import purging
from conversations.models import Conversation, Discard, WorkerHeartbeat

ENGINE = postgres if connection.vendor == "postgresql" else sqlite


def back_up(path: Path) -> None:
    """The file gets its name only once it is whole."""
    for taken in filter(Path.exists, [path, files.beside(path)]):
        raise CommandError(f"{taken} exists. Choose another name, or delete it first.")
    if User._meta.db_table not in connection.introspection.table_names():
        raise CommandError(f"{place()} is empty. Check DATABASE_URL and ADVISOR_DATA_DIR.")
    try:
        with TemporaryDirectory(prefix=".advisor-backup-", dir=path.parent) as folder:
            partial = Path(folder, "partial")
            partial.touch(mode=0o600)
            with files.copied_beside(partial):
                ENGINE.dump(partial)
            if files.beside(partial).exists():
                files.beside(partial).rename(files.beside(path))
            partial.rename(path)
    except OSError as error:
        raise CommandError(f"{path} cannot be written: {error.strerror}.") from None


def check_restorable(path: Path) -> None:
    try:
        with path.open("rb") as file:
            beginning = file.read(len(ENGINE.SIGNATURE))
    except OSError as error:
        raise CommandError(f"{path} cannot be read: {error.strerror}.") from None
    if beginning != ENGINE.SIGNATURE:
        raise CommandError(
            f"{path} is not a backup of {connection.display_name}, which is the database in use. "
            "Check the file and DATABASE_URL."
        )
    our_apps = {app.label for app in apps.get_app_configs() if app.name.startswith("conversations")}
    ours = {key for key in ENGINE.migrations_in(path) if key[0] in our_apps}
    if not ours:
        raise CommandError(f"{path} is not a backup of Advisor. Choose another file.")
    if not ours <= MigrationLoader(None).disk_migrations.keys():
        raise CommandError(f"{path} is from a newer version. Upgrade Advisor first.")
    files.check_beside(path)
    with suppress(DatabaseError):  # A database that cannot be read is the reason to restore.
        if WorkerHeartbeat.is_recent():
            raise CommandError(
                f"Advisor is running. Stop it, and try again in "
                f"{WorkerHeartbeat.PATIENCE.seconds} seconds."
            )


def restore(path: Path) -> None:
    replaced = files.with_waiting_imports()
    files.restore_beside(path)
    ENGINE.load(path)
    connection.close()
    call_command("migrate", interactive=False, verbosity=0)
    WorkerHeartbeat.objects.all().delete()
    unused = replaced - files.with_waiting_imports()
    Discard.objects.bulk_create(Discard(name=name) for name in unused)


def place() -> str:
    return f"{connection.display_name} database {connection.settings_dict['NAME']}"


def contents() -> str:
    try:
        users, counts = User.objects.count(), purging.count(Conversation.objects.all())
    except DatabaseError:
        return "nothing that can be read"
    return f"{users} user{pluralize(users)}, {counts}"
