import sqlite3
from contextlib import closing

import pytest

from tests.support.stack import Stack

pytestmark = pytest.mark.processes

CREATE = "from advisor_site.storage.creating import create_if_empty; create_if_empty()"
# Their ids and times differ.
KEYS = {
    "auth_permission": "codename, name",
    "django_content_type": "app_label, model",
    "django_migrations": "app, name",
}


def contents(stack):
    """The schema and the rows, whatever the order of columns and the names of indexes."""
    with closing(sqlite3.connect(stack.folder / "data/advisor.sqlite3")) as db:

        def rows(query):
            return sorted(db.execute(query), key=repr)

        def describe(table):
            columns = rows(
                f"SELECT name, type, \"notnull\", dflt_value, pk FROM pragma_table_info('{table}')"
            )
            names = KEYS.get(table) or ", ".join(f'"{name}"' for name, *_ in columns)
            indexes = rows(
                f"""SELECT "unique", partial, group_concat(c.name)
                FROM pragma_index_list('{table}') i, pragma_index_info(i.name) c GROUP BY i.name"""
            )
            links = rows(f'SELECT "table", "from", "to" FROM pragma_foreign_key_list(\'{table}\')')
            return columns, indexes, links, rows(f"SELECT {names} FROM {table}")

        tables = rows(
            "SELECT name FROM sqlite_master WHERE type = 'table' AND name != 'sqlite_sequence'"
        )
        triggers = rows("SELECT sql FROM sqlite_master WHERE type = 'trigger'")
        return {table: describe(table) for (table,) in tables} | {"triggers": triggers}


def test_a_new_database_is_as_if_migrated(tmp_path):
    created, migrated = (Stack(tmp_path / name, DATABASE_URL="", REDIS_URL="") for name in "ab")
    created.folder.mkdir()
    migrated.skip_migrating()

    created.run("shell", "--command", CREATE, check=True)

    assert "No migrations to apply" in created.run("migrate", check=True).stdout
    assert contents(created) == contents(migrated)
