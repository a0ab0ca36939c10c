from django.db import migrations

SYSTEM_PROMPT = """\
You are a helpful assistant for everyday questions, writing and work.
- You remember the user's earlier conversations, which are quoted to you. Answer from them first.
- Never make up a figure or a source.
- Be brief, unless the user asks for more."""

OPENERS = """\
Help me write a polite reminder
Explain something to me in plain words
Plan my week with me"""


def create_general_assistant(apps, schema_editor):
    """An admin's own assistant with this slug stays."""
    assistants = apps.get_model("conversations", "Assistant").objects
    assistants.using(schema_editor.connection.alias).get_or_create(
        slug="general",
        defaults={
            "name": "General assistant",
            "description": "Everyday talk, with a memory of your earlier and imported conversations.",
            "system_prompt": SYSTEM_PROMPT,
            "openers": OPENERS,
            "temperature": 0.3,  # Higher, a small model more often denies what it was just quoted.
        },
    )


class Migration(migrations.Migration):
    dependencies = [("conversations", "0030_token_scopes_and_pins")]
    operations = [migrations.RunPython(create_general_assistant, migrations.RunPython.noop)]
