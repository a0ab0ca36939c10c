"""Adding a document. It is listed, downloaded and removed as any file is."""

from uuid import UUID

from asgiref.sync import sync_to_async
from django.http import HttpResponse
from ninja import File, Form, Query, UploadedFile

from conversations.api.files import FileShape, uploaded
from conversations.api.shapes import Request, Shape, answers, router_for
from conversations.services import ownership

from .models import KIND

router = router_for("documents")


class Added(Shape):
    document_id: UUID
    pages: int


@router.post("/documents", response=answers({201: Added, 202: FileShape}))
async def add_document(
    request: Request,
    file: File[UploadedFile],
    in_form: UUID | None = Form(None, alias="sessionId"),  # noqa: B008
    in_query: UUID | None = Query(None, alias="sessionId"),  # noqa: B008
) -> HttpResponse:
    """To a session, or else for all of the user's. Its `documentId` is its id under /files."""
    conversation = None
    if session_id := in_form or in_query:
        conversation = await sync_to_async(ownership.conversation)(request.auth, session_id)
    return await uploaded(request, file, KIND, conversation)
