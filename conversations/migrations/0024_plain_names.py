"""New names in Python only. Every table and column keeps its own."""

from django.db import migrations, models

MODELS = {
    "Allowance": "RateCounter",
    "Pulse": "WorkerHeartbeat",
    "Receipt": "PromptRecord",
    "Setback": "Backoff",
}


class Migration(migrations.Migration):
    dependencies = [("conversations", "0023_audit_log")]

    operations = [
        *(migrations.AlterModelTable(old, f"conversations_{old.lower()}") for old in MODELS),
        *(migrations.RenameModel(old, new) for old, new in MODELS.items()),
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RemoveIndex("message", "to_mine"),
                migrations.RenameField("message", "lap", "queue_round"),
                migrations.RenameField("message", "mined", "read_for_facts"),
                migrations.RenameField("promptrecord", "open_work", "feature_notes"),
                migrations.AlterField(
                    "message",
                    "queue_round",
                    models.PositiveIntegerField(
                        db_column="lap",
                        default=0,
                        help_text="The queue serves each user once a round.",
                    ),
                ),
                migrations.AlterField(
                    "message",
                    "read_for_facts",
                    models.BooleanField(db_column="mined", default=False),
                ),
                migrations.AlterField(
                    "promptrecord",
                    "feature_notes",
                    models.TextField(
                        blank=True,
                        db_column="open_work",
                        help_text="A copy, as it changes outside history.",
                    ),
                ),
                migrations.AlterField(
                    "calculation",
                    "conversation",
                    models.ForeignKey(
                        "conversations.conversation", models.CASCADE, related_name="%(class)ss"
                    ),
                ),
                migrations.AddIndex(
                    "message",
                    models.Index(
                        condition=models.Q(read_for_facts=False, role="user"),
                        fields=["id"],
                        name="to_mine",
                    ),
                ),
            ]
        ),
    ]
