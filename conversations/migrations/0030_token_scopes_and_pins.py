from django.db import migrations, models

import conversations.models.accounts


class Migration(migrations.Migration):
    dependencies = [
        ("conversations", "0029_prompt_for_many_expenses"),
    ]

    operations = [
        migrations.AddField(
            model_name="apitoken",
            name="expires_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="apitoken",
            name="scopes",
            field=models.JSONField(default=conversations.models.accounts.full_access),
        ),
        migrations.AddField(
            model_name="conversation",
            name="archived",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="conversation",
            name="model",
            field=models.CharField(
                blank=True,
                help_text="The user's pick. Empty for the assistant's own.",
                max_length=200,
            ),
        ),
        migrations.AddField(
            model_name="conversation",
            name="pinned",
            field=models.BooleanField(default=False),
        ),
    ]
