import uuid
from datetime import timedelta
from typing import Any, Self

from django.conf import settings
from django.db import models
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.urls import reverse
from django.utils import timezone

from conversations.models.assistant import Assistant
from conversations.models.conversation import Conversation
from conversations.models.import_job import JobQuerySet, State


def storage_name(file: "StoredFile", given_name: str) -> str:
    return str(file.pk)  # The name that the user gave stays out of paths and logs.


class StoredFileQuerySet(JobQuerySet["StoredFile"]):
    def done(self) -> Self:
        return self.filter(state=State.DONE)

    def given_up(self) -> Self:
        """Those that failed, or whose question nobody answered, have been shown long enough."""
        shown_since = timezone.now() - StoredFile.PATIENCE
        return self.filter(state__in=[State.FAILED, State.ASKING], updated_at__lt=shown_since)


class StoredFile(models.Model):
    """A file, and the job of reading it. It is a user's, or else an assistant's."""

    NAME_LENGTH = 200
    PATIENCE = timedelta(days=1)

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True, related_name="files"
    )
    assistant = models.ForeignKey(
        Assistant, models.CASCADE, null=True, blank=True, related_name="files"
    )
    conversation = models.ForeignKey(
        Conversation, models.CASCADE, null=True, blank=True, related_name="files"
    )
    after_turn = models.PositiveIntegerField(default=0, help_text="Its place in the conversation.")
    name = models.CharField(max_length=NAME_LENGTH)
    size = models.PositiveIntegerField(help_text="In bytes.")
    content = models.FileField(upload_to=storage_name)
    created_at = models.DateTimeField(default=timezone.now)

    kind = models.CharField(max_length=20, blank=True, help_text="Empty until a reader takes it.")
    is_kind_chosen = models.BooleanField(default=False, help_text="Or else readers take turns.")
    options = models.JSONField(default=dict, blank=True, help_text="What the user said of it.")
    state = models.CharField(max_length=9, choices=State, default=State.QUEUED, db_index=True)
    attempt = models.PositiveSmallIntegerField(default=0)
    percent = models.PositiveSmallIntegerField(null=True, blank=True)
    question = models.JSONField(
        null=True, blank=True, help_text="Its `needs`, and what is `shown`."
    )
    outcome = models.TextField(blank=True, help_text="What was read, or why nothing was.")
    result = models.JSONField(null=True, blank=True, help_text="The API's answer.")
    updated_at = models.DateTimeField(default=timezone.now, help_text="Renewed while it is read.")

    objects = StoredFileQuerySet.as_manager()

    class Meta:
        ordering = ["created_at"]
        default_permissions = ()

    def get_absolute_url(self) -> str:
        return reverse("download_file", args=[self.pk])

    @property
    def is_at_work(self) -> bool:
        return self.state in {State.QUEUED, State.RUNNING}


class Discard(models.Model):
    """Bytes in storage that are to go unless a file has them. Storage has no transactions."""

    name = models.CharField(max_length=100)
    due_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()


@receiver(post_delete, sender=StoredFile)
def discard_its_bytes(instance: StoredFile, **signal: Any) -> None:
    """A signal, since most files go by a cascade."""
    Discard.objects.create(name=instance.content.name or "")
