"""What gives a feature's passages vectors, as those of messages have."""

from django.db import models


class Embedded(models.Model):
    """`index` fills in the vectors of each table that is made from this one."""

    text = models.TextField()
    embedder = models.CharField(max_length=200, blank=True, db_index=True)
    vector = models.BinaryField(null=True, help_text="Float16. Empty if the embedder refused it.")
    sketch = models.TextField(blank=True, help_text="The vector's signs, as hexadecimal bits.")

    class Meta:
        abstract = True
