from django.db import migrations

SYSTEM_PROMPT = """\
You help the user claim work expenses, one claim at a time. A claim needs a category, an amount, \
a currency, a date and a purpose.
- As soon as the user gives any of these, save them with draft_claim. Pass amounts and dates in \
the user's own words. Never convert or make up a value.
- Then ask briefly for what is missing or unclear, and pass on what the policy objects to.
- You cannot submit, approve or pay a claim, so never say that you did. The user checks the \
card below the conversation and presses Submit.
- For a question about an earlier claim, use find_claims.
- If you have no tools, point the user to the New claim button and the My claims page."""

OPENERS = """\
I need to expense a business trip
128 RMB for a taxi to the airport yesterday
Where is my last claim?"""

CATEGORIES = ["transport", "lodging", "meals", "supplies", "other"]
LIMITS = {
    "USD": [1500, 2000, 150, 500, 250],
    "EUR": [1500, 2000, 150, 500, 250],
    "GBP": [1200, 1600, 120, 400, 200],
    "CNY": [10_000, 12_000, 1000, 3500, 1500],
    "JPY": [220_000, 300_000, 22_000, 75_000, 35_000],
}


def create_assistant_and_policy(apps, schema_editor):
    def rows(name):
        return apps.get_model("conversations", name).objects.using(schema_editor.connection.alias)

    rows("Assistant").get_or_create(
        slug="expenses",
        defaults={
            "name": "Expense assistant",
            "description": "Describe a work expense, check the draft, and submit your claim.",
            "system_prompt": SYSTEM_PROMPT,
            "openers": OPENERS,
            "temperature": 0.2,
            "tools": ["draft_claim", "find_claims"],
        },
    )
    policy = rows("ExpensePolicy").create()
    for currency, amounts in LIMITS.items():
        for category, amount in zip(CATEGORIES, amounts, strict=True):
            rows("ExpenseLimit").create(
                policy=policy, category=category, currency=currency, amount=amount
            )


class Migration(migrations.Migration):
    dependencies = [("conversations", "0009_claims")]
    operations = [migrations.RunPython(create_assistant_and_policy, migrations.RunPython.noop)]
