from django.db import migrations

# The shipped lines that go, and those that take their place.
REWORDED = [
    (
        "You help the user claim work expenses, one claim at a time.",
        "You help the user claim work expenses, which gather in a report.",
    ),
    (
        "The user checks the card below the conversation and presses Submit.",
        "The user checks the cards below the conversation and presses Submit report.\n"
        "- Answer questions about the policy only from its document. If none is quoted, say so.",
    ),
]
OLD_OPENERS = """\
I need to expense a business trip
128 RMB for a taxi to the airport yesterday
Where is my last claim?"""
OPENERS = """\
Taxi 38, hotel 2 nights at 140, dinner 52
I drove 120 km to a client yesterday
Where is my last claim?"""


def reword(apps, schema_editor):
    """An admin's own lines and openers stay."""
    assistants = apps.get_model("conversations", "Assistant").objects
    for assistant in assistants.using(schema_editor.connection.alias).filter(slug="expenses"):
        for old, new in REWORDED:
            assistant.system_prompt = assistant.system_prompt.replace(old, new)
        if assistant.openers.splitlines() == OLD_OPENERS.splitlines():
            assistant.openers = OPENERS
        assistant.save(update_fields=["system_prompt", "openers"])


class Migration(migrations.Migration):
    dependencies = [("conversations", "0028_reports_of_existing_claims")]
    operations = [migrations.RunPython(reword, migrations.RunPython.noop)]
