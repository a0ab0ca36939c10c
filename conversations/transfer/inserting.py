"""Inserting many messages quickly: on SQLite, every other writer waits for an import."""

from django.db import connections, models

from conversations.models import Message

FIELDS = [field for field in Message._meta.concrete_fields if not field.primary_key]


def insert(messages: list[Message]) -> None:
    """As `bulk_create`, without its work on each plain value. The messages are not given ids."""
    database = connections[Message.objects.db]
    columns = []
    for field in FIELDS:
        values = [getattr(message, field.attname) for message in messages]
        if not isinstance(field, models.CharField | models.TextField | models.BooleanField):
            prepared = {value: field.get_db_prep_save(value, database) for value in set(values)}
            values = [prepared[value] for value in values]
        columns.append(values)
    names = ", ".join(f'"{field.column}"' for field in FIELDS)
    slots = ", ".join(["%s"] * len(FIELDS))
    with database.cursor() as cursor:
        cursor.executemany(
            f"INSERT INTO {Message._meta.db_table} ({names}) VALUES ({slots})",
            list(zip(*columns, strict=True)),
        )
