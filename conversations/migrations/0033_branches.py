import django.db.models.deletion
from django.db import migrations, models
from django.db.models import OuterRef, Subquery


def tie_replies_to_edited_questions(apps, schema_editor):
    """A reply was to the first question of its turn that was replaced no sooner than itself."""
    messages = apps.get_model("conversations", "Message").objects.using(
        schema_editor.connection.alias
    )
    questions = messages.filter(
        conversation=OuterRef("conversation"),
        turn=OuterRef("turn"),
        role="user",
        replaced_at__gte=OuterRef("replaced_at"),
    )
    messages.filter(role="assistant", replaced_at__isnull=False).update(
        set_aside_at=Subquery(questions.order_by("replaced_at").values("replaced_at")[:1])
    )


class Migration(migrations.Migration):
    dependencies = [
        ("conversations", "0032_other_models_and_sidebar"),
    ]

    operations = [
        migrations.AddField(
            model_name="claim",
            name="set_aside",
            field=models.BooleanField(
                db_default=False,
                default=False,
                help_text="A draft that the branch in view does not have.",
            ),
        ),
        migrations.AddField(
            model_name="message",
            name="set_aside_at",
            field=models.DateTimeField(
                blank=True, help_text="The `replaced_at` of the version that it follows.", null=True
            ),
        ),
        migrations.CreateModel(
            name="Absence",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("since", models.DateTimeField()),
                ("until", models.DateTimeField(null=True)),
                (
                    "was_read",
                    models.BooleanField(default=False, help_text="For facts, before it left."),
                ),
                (
                    "memories",
                    models.TextField(
                        blank=True, help_text="Its facts and passages, until it is back."
                    ),
                ),
                (
                    "summaries",
                    models.TextField(blank=True, help_text="Of the branch that begins with it."),
                ),
                (
                    "message",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="absences",
                        to="conversations.message",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.RunPython(tie_replies_to_edited_questions, migrations.RunPython.noop),
    ]
