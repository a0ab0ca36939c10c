from typing import Any, Self

from django.db import models
from django.db.models import Q

from conversations.memory.stored.embedded import Embedded
from conversations.models import Conversation, StoredFile
from conversations.models.import_job import State

KIND = "document"


class DocumentQuerySet(models.QuerySet["Document"]):
    def open_to(self, conversation: Conversation) -> list["Document"]:
        """Its own and its assistant's, and its owner's while it has long-term memory."""
        files = StoredFile.objects.done().filter(
            Q(conversation=conversation.pk)
            | Q(assistant=conversation.assistant_id)
            | Q(owner=conversation.owner_id, conversation=None)
        )
        found: list[Any] = list(self.filter(file__in=files).select_related("file"))
        others = [each for each in found if each.file.conversation_id or each.file.assistant_id]
        return found if found == others or conversation.uses_long_term_memory() else others


class Document(models.Model):
    file = models.OneToOneField(StoredFile, models.CASCADE, primary_key=True)
    pages = models.PositiveIntegerField()
    length = models.PositiveIntegerField(help_text="In passages.")

    objects = DocumentQuerySet.as_manager()

    class Meta:
        default_permissions = ()


class PassageQuerySet(models.QuerySet["DocumentPassage"]):
    def readable_by(self, user_id: int) -> Self:
        readable = Q(document__file__owner=user_id) | Q(document__file__assistant__isnull=False)
        done = self.filter(readable, document__file__state=State.DONE)
        return done.select_related("document__file").defer("vector", "sketch")


class DocumentPassage(Embedded):
    document = models.ForeignKey(Document, models.CASCADE, related_name="passages", db_index=False)
    page = models.PositiveIntegerField()

    objects = PassageQuerySet.as_manager()

    class Meta:
        ordering = ["id"]
        default_permissions = ()
        indexes = [
            models.Index(fields=["document", "embedder", "sketch"], name="document_sketches")
        ]


class Term(models.Model):
    """A line of a document's index."""

    LENGTH = 40

    document = models.ForeignKey(Document, models.CASCADE, related_name="terms", db_index=False)
    stem = models.CharField(max_length=LENGTH)
    passages = models.BinaryField(help_text="The ids of those that hold it, as 64-bit integers.")

    class Meta:
        default_permissions = ()
        indexes = [models.Index(fields=["document", "stem"], name="document_terms")]


class AssistantDocument(StoredFile):
    """An assistant's file, as admin shows it."""

    class Meta:
        proxy = True
        default_permissions = ("add", "view", "delete")

    def __str__(self) -> str:
        return self.name
