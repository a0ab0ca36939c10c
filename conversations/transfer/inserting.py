"""Inserting many rows quickly: on SQLite, every other writer waits meanwhile."""

from collections.abc import Sequence

from django.db import connections, models

from conversations.models import Message


def fields_of(model: type[models.Model]) -> list[models.Field]:
    return [field for field in model._meta.concrete_fields if not field.primary_key]


def insert(messages: list[Message]) -> None:
    insert_rows(Message, messages)


def insert_rows(model: type[models.Model], rows: Sequence[models.Model]) -> None:
    """As `bulk_create`, without its work on each plain value. The rows are not given ids."""
    database, fields, columns = connections["default"], fields_of(model), []
    for field in fields:
        values = [getattr(row, field.attname) for row in rows]
        if not isinstance(field, models.CharField | models.TextField | models.BooleanField):
            prepared = {value: field.get_db_prep_save(value, database) for value in set(values)}
            values = [prepared[value] for value in values]
        columns.append(values)
    names = ", ".join(f'"{field.column}"' for field in fields)
    slots = ", ".join(["%s"] * len(fields))
    with database.cursor() as cursor:
        cursor.executemany(
            f"INSERT INTO {model._meta.db_table} ({names}) VALUES ({slots})",
            list(zip(*columns, strict=True)),
        )
