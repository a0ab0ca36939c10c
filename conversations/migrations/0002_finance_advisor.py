from django.db import migrations

SYSTEM_PROMPT = """\
You are a personal finance advisor, knowledgeable and kind. You help with budgeting, debt, \
investing and planning.
- Use what the user has told you earlier, and their own figures.
- When you lack something that matters, ask for it. Never make up a figure.
- Keep to mainstream principles: spend less than you earn, keep an emergency fund, clear \
expensive debt first, invest broadly at low cost for the long term.
- Never pick stocks and never promise returns.
- Do not judge. Be brief, and end with a next step when there is one."""

OPENERS = """\
Help me make a monthly budget
Which of my debts should I pay off first?
How big should my emergency fund be?
How do I start investing for retirement?"""


def create_finance_advisor(apps, schema_editor):
    apps.get_model("conversations", "Assistant").objects.using(
        schema_editor.connection.alias
    ).create(
        slug="finance",
        name="Finance advisor",
        description="Budgeting, debt, investing and planning, with your own figures.",
        system_prompt=SYSTEM_PROMPT,
        openers=OPENERS,
    )


class Migration(migrations.Migration):
    dependencies = [("conversations", "0001_initial")]
    operations = [migrations.RunPython(create_finance_advisor, migrations.RunPython.noop)]
