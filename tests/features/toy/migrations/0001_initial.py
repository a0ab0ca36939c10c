import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("conversations", "0024_plain_names"),
    ]

    operations = [
        migrations.CreateModel(
            name="Tally",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "after_turn",
                    models.PositiveIntegerField(default=0, help_text="Its place, if made by hand."),
                ),
                ("forgotten", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "edited_at",
                    models.DateTimeField(
                        blank=True, help_text="Empty while the inputs are the model's.", null=True
                    ),
                ),
                ("thing", models.CharField(max_length=40)),
                (
                    "call",
                    models.OneToOneField(
                        blank=True,
                        help_text="Empty if made by hand.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="conversations.toolcall",
                    ),
                ),
                (
                    "conversation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="%(class)ss",
                        to="conversations.conversation",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "abstract": False,
            },
        ),
    ]
