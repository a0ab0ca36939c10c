"""Export and import."""

from typing import Any
from uuid import UUID

from django.http import JsonResponse, StreamingHttpResponse
from django.urls import reverse

from conversations.api.shapes import Request, Shape, answers, router_for
from conversations.errors import Refused
from conversations.models import ImportJob
from conversations.models.import_job import State
from conversations.services import transfer
from conversations.transfer.format import Archive
from conversations.transfer.products.chat import LeftOut

router = router_for("transfer")

UPLOAD = {
    "type": "object",
    "properties": {"file": {"type": "string", "format": "binary"}},
    "required": ["file"],
}
ARCHIVE_BODY = {
    "required": True,
    "content": {
        "application/json": {"schema": {"$ref": "#/components/schemas/Archive"}},
        "multipart/form-data": {"schema": UPLOAD},
    },
}


class SkippedPart(Shape):
    kind: LeftOut
    count: int


class Imported(Shape):
    session_ids: list[UUID]
    skipped: list[SkippedPart] = []


class ImportShape(Shape):
    job_id: int
    state: State
    percent: int | None
    detail: str
    result: Imported | None


@router.get("/export", response=answers({200: Archive}))
def export(request: Request) -> StreamingHttpResponse:
    return transfer.json_download(request.auth)


@router.get("/export/zip", response=answers({200: None}))
def export_with_files(request: Request) -> StreamingHttpResponse:
    return transfer.zip_download(request.auth)


@router.post(
    "/import",
    response=answers({200: Imported, 202: ImportShape}),
    openapi_extra={"requestBody": ARCHIVE_BODY},
)
def import_file(request: Request) -> dict[str, Any] | JsonResponse:
    """An export of ours, ChatGPT's, Claude's or Open WebUI's, as JSON or ZIP.

    All or nothing. Repeating it adds nothing. `Prefer: respond-async` gives a job to poll.
    """
    file = _file_of(request)
    if "respond-async" not in request.headers.get("Prefer", "").lower():
        return transfer.import_chats(request.auth, file).to_json()
    job = transfer.queue_import(request.auth, file)
    address = reverse("api-1:get_import", args=[job.pk])
    return JsonResponse(_shape_of(job), status=202, headers={"Location": address})


@router.get("/imports/{job_id}", response=answers({200: ImportShape}))
def get_import(request: Request, job_id: int) -> dict[str, Any]:
    """Poll it until `state` is `done`, `failed` or `cancelled`."""
    return _shape_of(transfer.import_job(request.auth, job_id))


def _file_of(request: Request) -> transfer.Readable:
    if request.content_type != "multipart/form-data":
        return request  # As a stream: `request.body` has the limit that suits other routes.
    files = request.FILES.getlist("file")
    if len(files) != 1:
        raise Refused("Send one export, as a file in the field `file`.")
    return files[0]


def _shape_of(job: ImportJob) -> dict[str, Any]:
    return {
        "jobId": job.first_attempt_id or job.pk,
        "state": job.state,
        "percent": job.percent,
        "detail": job.outcome,
        "result": job.result,
    }
