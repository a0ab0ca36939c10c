from django.db import migrations

TOOL = "ask_ledger"


def give_the_tool(apps, schema_editor):
    assistants = apps.get_model("conversations", "Assistant").objects
    for advisor in assistants.using(schema_editor.connection.alias).filter(slug="finance"):
        advisor.tools = [*(name for name in advisor.tools if name != TOOL), TOOL]
        advisor.save(update_fields=["tools"])


class Migration(migrations.Migration):
    dependencies = [("ledger", "0001_initial")]
    operations = [migrations.RunPython(give_the_tool, migrations.RunPython.noop)]
