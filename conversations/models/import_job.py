from datetime import timedelta
from typing import Any, Self, TypeVar

from django.apps import apps
from django.conf import settings
from django.db import models
from django.db.models import Q
from django.db.models.signals import pre_delete
from django.dispatch import receiver
from django.utils import timezone

M = TypeVar("M", bound=models.Model)


class Upload(models.Model):
    """A file that is still to be imported."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    name = models.CharField(max_length=100, blank=True, help_text="Of its bytes, in storage.")
    compressed = models.BinaryField(default=b"", help_text="Where earlier versions kept them.")

    class Meta:
        default_permissions = ()


@receiver(pre_delete, sender=Upload)
def discard_its_bytes(instance: Upload, **signal: Any) -> None:
    """A signal, since it also goes with its owner."""
    if instance.name:
        apps.get_model("conversations", "Discard").objects.create(name=instance.name)


class State(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    ASKING = "asking"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


class JobQuerySet(models.QuerySet[M]):
    def at_work(self) -> Self:
        return self.filter(state__in=[State.QUEUED, State.RUNNING])

    def unfinished(self) -> Self:
        return self.filter(state__in=[State.QUEUED, State.RUNNING, State.ASKING])

    def abandoned(self) -> Self:
        silent_since = timezone.now() - settings.ADVISOR_LEASE
        return self.filter(state=State.RUNNING, updated_at__lt=silent_since)

    def change(self, **fields: Any) -> bool:
        return bool(self.update(updated_at=timezone.now(), **fields))

    def end(self, state: State, **fields: Any) -> bool:
        return self.unfinished().change(state=state, **{"question": None} | fields)


class ImportJobQuerySet(JobQuerySet["ImportJob"]):
    def unanswered(self) -> Self:
        return self.filter(state=State.ASKING, updated_at__lt=timezone.now() - ImportJob.PATIENCE)


class ImportJob(models.Model):
    """One attempt at importing a file. Another attempt is another row."""

    PATIENCE = timedelta(hours=1)

    class Restores(models.TextChoices):
        ASK = "ask"
        ALL = "all"
        CONVERSATIONS = "conversations"

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="imports")
    upload = models.ForeignKey(
        Upload, models.SET_NULL, null=True, blank=True, help_text="Empty if a caller has the file."
    )
    size = models.PositiveIntegerField(default=0, help_text="Of the upload, in bytes.")
    state = models.CharField(max_length=9, choices=State, default=State.QUEUED, db_index=True)
    restores = models.CharField(max_length=13, choices=Restores, default=Restores.ASK)
    attempt = models.PositiveSmallIntegerField(default=1)
    first_attempt = models.ForeignKey(
        "self", models.CASCADE, null=True, blank=True, related_name="+"
    )
    percent = models.PositiveSmallIntegerField(null=True, blank=True)
    question = models.JSONField(null=True, blank=True, help_text="What might be coming back.")
    outcome = models.TextField(blank=True, help_text="What was added, or why nothing was.")
    result = models.JSONField(null=True, blank=True, help_text="The API's answer, for a day.")
    updated_at = models.DateTimeField(default=timezone.now, help_text="Renewed while it runs.")

    objects = ImportJobQuerySet.as_manager()

    class Meta:
        ordering = ["id"]
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(
                fields=["owner"], condition=Q(state="running"), name="one_import_at_a_time"
            )
        ]
