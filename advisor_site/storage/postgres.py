"""Backups of PostgreSQL, made and read by its own client programs."""

import os
import re
import subprocess
from pathlib import Path
from tempfile import NamedTemporaryFile

from django.apps import apps
from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from psycopg.conninfo import make_conninfo

SIGNATURE = b"PGDMP"


def dump(path: Path) -> None:
    """Tables alone: to restore the extension too would take a superuser."""
    tables = [f"--table={table}" for table in _our_tables()]
    _run("pg_dump", "--format=custom", f"--file={path}", *tables, *_address())


def migrations_in(path: Path) -> set[tuple[str, str]]:
    rows = _run("pg_restore", "--data-only", "--table=django_migrations", "--file=-", "--", path)
    return set(re.findall(r"^\d+\t(\w+)\t(\w+)\t", rows, re.MULTILINE))


def load(path: Path) -> None:
    """pg_restore's --clean would trip over tables that are newer than the backup."""
    first = ["CREATE EXTENSION IF NOT EXISTS vector"]
    first += [f'DROP TABLE "{table}" CASCADE' for table in _our_tables()]
    with NamedTemporaryFile(dir=settings.ADVISOR_DATA_DIR, suffix=".sql") as script:
        _run("pg_restore", "--no-owner", "--no-privileges", f"--file={script.name}", "--", path)
        options = ["--no-psqlrc", "--single-transaction", "--set=ON_ERROR_STOP=1"]
        commands = ["--command=SET client_min_messages = error", f"--command={';'.join(first)}"]
        _run("psql", *options, *commands, f"--file={script.name}", *_address())


def _our_tables() -> list[str]:
    prefixes = ("django_", *(f"{app.label}_" for app in apps.get_app_configs()))
    return [name for name in connection.introspection.table_names() if name.startswith(prefixes)]


def _address() -> list[str]:
    """Without the password, as anyone on the machine can read a command line."""
    given = connection.get_connection_params().items()
    public = {k: v for k, v in given if isinstance(v, str | int) and "password" not in k}
    return ["--no-password", f"--dbname={make_conninfo('', **public)}"]


def _run(program: str, *arguments: str | Path) -> str:
    password = connection.get_connection_params().get("password")
    environment = os.environ | ({"PGPASSWORD": password} if password else {})
    try:
        done = subprocess.run(
            [program, *arguments], env=environment, capture_output=True, text=True, check=True
        )
    except FileNotFoundError:
        raise CommandError(
            f"{program} is not on PATH. Install PostgreSQL's client programs, "
            "of the server's version."
        ) from None
    except subprocess.CalledProcessError as error:
        raise CommandError(f"Nothing was changed, as {program} failed:\n{error.stderr}") from None
    return done.stdout
