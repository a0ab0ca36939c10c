from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("conversations", "0016_figure_sources"),
    ]

    operations = [
        migrations.AddField(
            model_name="modelstatus",
            name="is_small",
            field=models.BooleanField(default=False, help_text="Too small to choose tools well."),
        ),
        migrations.AddField(
            model_name="toolcall",
            name="origins",
            field=models.TextField(blank=True, help_text="Which of the user's figures went where."),
        ),
        migrations.AddField(
            model_name="toolcall",
            name="question",
            field=models.TextField(blank=True, help_text="What the user must still say."),
        ),
        migrations.AlterField(
            model_name="toolcall",
            name="arguments",
            field=models.TextField(help_text="JSON, as code read it or a model wrote it."),
        ),
    ]
