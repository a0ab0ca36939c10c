from django.db import migrations


def give_each_claim_a_report(apps, schema_editor):
    def rows(name):
        return apps.get_model("conversations", name).objects.using(schema_editor.connection.alias)

    shared = ["owner_id", "owner_name", "conversation_id", "status", "revision"]
    for claim in rows("Claim").order_by("pk"):
        last_step = rows("ClaimStep").filter(claim=claim).order_by("pk").last()
        when = {"changed_at": last_step.at} if last_step else {}
        claim.report = rows("Report").create(**{n: getattr(claim, n) for n in shared}, **when)
        claim.save(update_fields=["report"])


def name_the_groups(apps, schema_editor):
    alias = schema_editor.connection.alias
    groups = apps.get_model("auth", "Group").objects.using(alias)
    apps.get_model("conversations", "ExpensePolicy").objects.using(alias).update(
        **{role: _new_group(groups, f"Expense {role}") for role in ["approvers", "payers"]}
    )


def _new_group(groups, name):
    """One that exists may have members, who must not gain a right by an upgrade."""
    return None if groups.filter(name=name).exists() else groups.create(name=name)


class Migration(migrations.Migration):
    dependencies = [("conversations", "0027_reports")]
    operations = [
        migrations.RunPython(give_each_claim_a_report, migrations.RunPython.noop),
        migrations.RunPython(name_the_groups, migrations.RunPython.noop),
    ]
