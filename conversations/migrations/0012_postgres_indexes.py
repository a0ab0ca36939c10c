from django.core.management import CommandError
from django.db import DatabaseError, migrations

CREATE = [
    # With fastupdate, every search would read through everybody's newest passages.
    """CREATE INDEX passage_words ON conversations_passage
        USING gin (to_tsvector('simple', terms)) WITH (fastupdate = off)""",
    """CREATE INDEX passage_meaning ON conversations_passage
        USING hnsw ((('x' || sketch)::bit(1024)) bit_hamming_ops) WHERE sketch <> ''""",
]


def require_pgvector(connection):
    with connection.cursor() as cursor:
        try:
            cursor.execute("CREATE EXTENSION IF NOT EXISTS vector")
        except DatabaseError as error:
            raise CommandError(
                f"PostgreSQL could not enable pgvector: {str(error).splitlines()[0]}. "
                "Install pgvector 0.8 or later on the database server, have a superuser run "
                '"CREATE EXTENSION vector" in this database, and try again.'
            ) from None
        cursor.execute("SELECT extversion FROM pg_extension WHERE extname = 'vector'")
        (version,) = cursor.fetchone()
    if [int(part) for part in version.split(".")[:2]] < [0, 8]:
        raise CommandError(
            f"pgvector {version} is too old. Install 0.8 or later on the database server, have a "
            'superuser run "ALTER EXTENSION vector UPDATE" in this database, and try again.'
        )


def create(apps, schema_editor):
    if schema_editor.connection.vendor == "postgresql":
        require_pgvector(schema_editor.connection)
        for statement in CREATE:
            schema_editor.execute(statement)


def drop(apps, schema_editor):
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.execute("DROP INDEX passage_words, passage_meaning")


class Migration(migrations.Migration):
    dependencies = [("conversations", "0011_memory_switch")]

    operations = [migrations.RunPython(create, drop)]
