"""Passages as the sources of a reply and of its figures."""

from uuid import UUID

from django.db.models import QuerySet
from django.urls import reverse

from conversations.memory.notes import Quotation
from conversations.replies.figures.sources import Quoted

from .models import KIND, DocumentPassage


class Passages(Quoted):
    kind, label = KIND, "In the document"

    def standing(self, owner_id: int) -> QuerySet:
        return DocumentPassage.objects.readable_by(owner_id)

    def quotation(self, row: DocumentPassage) -> Quotation:
        return Quotation(row.document.file.name, row.page, row.pk, self.kind, row.text)

    def file_id(self, row: DocumentPassage) -> UUID:
        return row.document.file.id

    def address(self, row: DocumentPassage) -> str:
        return reverse("document_passage", args=[row.pk], fragment=f"{self.kind}-{row.pk}")

    def place(self, row: DocumentPassage) -> tuple[UUID | None, int | None]:
        return row.document.file.conversation_id, None


PASSAGES = Passages()
