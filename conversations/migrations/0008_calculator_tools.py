from django.db import migrations

TOOLS = ["debt_payoff", "balance_transfer", "loan_payment", "savings_growth", "budget_split"]

RULE = """
- Use a calculator for any arithmetic, with rates in percent, and quote only its figures. \
If you cannot call one, point to the Calculators button."""


def give_calculators(apps, schema_editor):
    assistants = apps.get_model("conversations", "Assistant").objects
    for advisor in assistants.using(schema_editor.connection.alias).filter(slug="finance"):
        advisor.tools = TOOLS
        advisor.system_prompt = advisor.system_prompt.removesuffix(RULE) + RULE
        advisor.save()


class Migration(migrations.Migration):
    dependencies = [("conversations", "0007_calculations")]
    operations = [migrations.RunPython(give_calculators, migrations.RunPython.noop)]
