from django.db import migrations

# By assistant, the shipped lines that go and those that take their place.
REWORDED = {
    "finance": [
        (
            "- Use a calculator for any arithmetic, with rates in percent, and quote only its "
            "figures. If you cannot call one, point to the Calculators button.",
            "- Calculators do the sums. Quote their figures exactly, and never redo them.",
        ),
    ],
    "expenses": [
        (
            "- As soon as the user gives any of these, save them with draft_claim. Pass amounts "
            "and dates in the user's own words. Never convert or make up a value.",
            "- What the user says of these is saved to a draft. Never convert or make up a value.",
        ),
        (
            "- For a question about an earlier claim, use find_claims.\n"
            "- If you have no tools, point the user to the New claim button and the My claims "
            "page.",
            "- Earlier claims are on the My claims page.",
        ),
    ],
}


def reword(apps, schema_editor):
    """An admin's own lines stay."""
    assistants = apps.get_model("conversations", "Assistant").objects
    for assistant in assistants.using(schema_editor.connection.alias).filter(slug__in=REWORDED):
        for old, new in REWORDED[assistant.slug]:
            assistant.system_prompt = assistant.system_prompt.replace(old, new)
        assistant.save(update_fields=["system_prompt"])


class Migration(migrations.Migration):
    dependencies = [("conversations", "0017_calls_by_code")]
    operations = [migrations.RunPython(reword, migrations.RunPython.noop)]
