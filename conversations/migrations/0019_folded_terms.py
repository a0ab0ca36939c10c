from django.db import migrations

# As with those of 0004, a migration that rebuilds the table must restore this trigger.
TRIGGER = """CREATE TRIGGER passage_changed AFTER UPDATE OF terms ON conversations_passage BEGIN
    INSERT INTO passage_words(passage_words, rowid, terms) VALUES ('delete', old.id, old.terms);
    INSERT INTO passage_words(rowid, terms) VALUES (new.id, new.terms); END"""


def on_sqlite(statement):
    def run(apps, schema_editor):
        if schema_editor.connection.vendor == "sqlite":
            schema_editor.execute(statement)

    return run


def with_passages(apps, schema_editor):
    messages = apps.get_model("conversations", "Message").objects
    split = apps.get_model("conversations", "Passage").objects.values("message")
    return messages.using(schema_editor.connection.alias).filter(pk__in=split)


def index_again(apps, schema_editor):
    """A worker renews each passage's terms. Until then it is found by the old ones."""
    with_passages(apps, schema_editor).update(indexed=False)


def leave_as_indexed(apps, schema_editor):
    """Older code would split these messages a second time."""
    with_passages(apps, schema_editor).update(indexed=True)


class Migration(migrations.Migration):
    dependencies = [("conversations", "0018_prompts_for_calls_by_code")]

    operations = [
        migrations.RunPython(on_sqlite(TRIGGER), on_sqlite("DROP TRIGGER passage_changed")),
        migrations.RunPython(index_again, leave_as_indexed),
    ]
