"""A database of the benchmarks' own. Import the application only once it is open."""

import io
import json
import os
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import django
from django.core.management import call_command
from django.db import connection

if TYPE_CHECKING:
    from django.contrib.auth.models import User


@contextmanager
def sandbox(data_dir: Path | None = None, database_url: str = "") -> Iterator[None]:
    """Start Django on `data_dir`, or on a folder that is deleted afterwards.

    It uses PostgreSQL only if given `database_url`, whatever the environment says.
    """
    with TemporaryDirectory(prefix="advisor-benchmark-") as scratch:
        os.environ["ADVISOR_DATA_DIR"] = str(data_dir or scratch)
        os.environ["DJANGO_SETTINGS_MODULE"] = "advisor_site.settings"
        os.environ.update(DATABASE_URL=database_url, REDIS_URL="")
        django.setup()
        if database_url and connection.introspection.table_names():
            raise SystemExit("That database has tables. Give --postgres an empty one.")
        call_command("migrate", verbosity=0)
        if database_url and data_dir and (data_dir / "advisor.sqlite3").exists():
            call_command("move_to_postgres", stdout=io.StringIO())
        yield


def add_postgres_option(parser: ArgumentParser) -> None:
    parser.add_argument("--postgres", default="", metavar="URL", help="fill this empty database")


def user_with(name: str, conversations: list[dict[str, Any]]) -> "User":
    """A user who has imported these conversations."""
    from django.contrib.auth.models import User

    from conversations.services.transfer import import_file

    user, _ = User.objects.get_or_create(username=name)
    import_file(user, io.BytesIO(json.dumps({"conversations": conversations}).encode()))
    return user


def index_everything() -> None:
    from django.contrib.auth.models import User

    from conversations.memory.stored import index

    index.catch_up()
    if left := sum(index.unindexed(user) for user in User.objects.all()):
        raise SystemExit(f"{left} messages were not indexed. Check the embedding model.")
