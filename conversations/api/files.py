"""Stored files, and what every route that takes an upload has in common."""

import asyncio
import time
from collections.abc import Mapping
from datetime import datetime
from typing import Any
from uuid import UUID

from asgiref.sync import sync_to_async
from django.core.files import File
from django.db import connection
from django.http import HttpResponse, JsonResponse, StreamingHttpResponse
from django.urls import reverse
from ninja import Status

from conversations.api.errors import problem
from conversations.api.shapes import Request, Shape, answers, newest_page, router_for
from conversations.models import Conversation, StoredFile
from conversations.models.import_job import State
from conversations.services import files, ownership

router = router_for("files")

LOOK_SECONDS = 0.1
PATIENCE_SECONDS = 300


class FileShape(Shape):
    """Also the job of reading it."""

    file_id: UUID
    session_id: UUID | None
    name: str
    size: int
    kind: str
    created_at: datetime
    state: State
    percent: int | None
    detail: str
    needs: list[str]
    result: dict[str, Any] | None


class FilePage(Shape):
    files: list[FileShape]
    next: str | None


def shape_of(file: StoredFile) -> dict[str, Any]:
    return vars(file) | {
        "file_id": file.pk,
        "session_id": file.conversation_id,
        "detail": file.outcome,
        "needs": file.question["needs"] if file.question else [],
    }


async def uploaded(
    request: Request,
    upload: File,
    kind: str,
    conversation: Conversation | None = None,
    options: Mapping[str, Any] | None = None,
) -> HttpResponse:
    """Waits for the reader's result, unless `Prefer: respond-async` is sent or it takes long."""
    file = await sync_to_async(files.add)(request.auth, upload, kind, conversation, options)
    is_waiting = "respond-async" not in request.headers.get("Prefer", "").lower()
    until = time.monotonic() + PATIENCE_SECONDS
    while is_waiting and file.is_at_work and time.monotonic() < until:
        await asyncio.sleep(LOOK_SECONDS)
        file = await sync_to_async(_looked_at)(request, file.pk)
    if file.is_at_work:
        job = FileShape.model_validate(shape_of(file)).model_dump(by_alias=True)
        address = reverse("api-1:get_file", args=[file.pk])
        return JsonResponse(job, status=202, headers={"Location": address})
    if file.state == State.DONE:
        return JsonResponse(file.result, status=201)
    await sync_to_async(files.remove)(file)
    if file.question:
        return JsonResponse({"detail": file.outcome, "needs": file.question["needs"]}, status=422)
    return problem(422, file.outcome)


def _looked_at(request: Request, file_id: UUID) -> StoredFile:
    try:
        return ownership.file(request.auth, file_id)
    finally:
        connection.close()  # A request that waits must not hold one.


@router.get("/files", response=answers({200: FilePage}))
def list_files(request: Request, cursor: str | None = None) -> dict[str, Any]:
    """The newest first."""
    page, following = newest_page(request.auth.files.all(), "created_at", cursor)
    return {"files": [shape_of(file) for file in page], "next": following}


@router.get("/files/{file_id}", response=answers({200: FileShape}))
def get_file(request: Request, file_id: UUID) -> dict[str, Any]:
    """Poll it until `state` is `done`, `failed` or `asking`."""
    return shape_of(ownership.file(request.auth, file_id))


@router.get("/files/{file_id}/content", response=answers({200: None}))
def file_content(request: Request, file_id: UUID) -> StreamingHttpResponse:
    return files.download(ownership.readable_file(request.auth, file_id))


@router.delete("/files/{file_id}", response=answers({204: None}))
def delete_file(request: Request, file_id: UUID) -> Status:
    """With all that was read from it."""
    files.remove(ownership.file(request.auth, file_id))
    return Status(204, None)
