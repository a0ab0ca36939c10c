from decimal import Decimal

from django.db import migrations
from django.utils import timezone

FIELDS = ("category", "amount", "currency", "date", "purpose")


def describe_claims(apps, schema_editor):
    claims = apps.get_model("conversations", "Claim").objects.using(schema_editor.connection.alias)
    for claim in claims.select_related("owner").iterator():
        if claim.status == "draft":
            enter_as_typed(claim)
        else:
            claim.owner_name = claim.owner.username
            claim.drafted_in_id = claim.filled_by.values_list("conversation", flat=True).first()
            claim.save(update_fields=["owner_name", "drafted_in"])


def enter_as_typed(draft):
    """Who set a field was not recorded, and this way none is lost."""
    for name in FIELDS:
        if value := getattr(draft, name):
            text = f"{value.normalize():f}" if isinstance(value, Decimal) else str(value)
            draft.entries.create(field=name, text=text, said_at=timezone.now())


class Migration(migrations.Migration):
    dependencies = [("conversations", "0020_field_entries")]

    operations = [migrations.RunPython(describe_claims, migrations.RunPython.noop)]
