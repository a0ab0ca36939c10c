"""Export and import."""

from uuid import UUID

from django.http import StreamingHttpResponse

from conversations.api.shapes import Request, Shape, answers, router_for
from conversations.services import transfer
from conversations.transfer.format import Archive

router = router_for("transfer")

ARCHIVE_BODY = {
    "required": True,
    "content": {"application/json": {"schema": {"$ref": "#/components/schemas/Archive"}}},
}


class Imported(Shape):
    session_ids: list[UUID]


@router.get("/export", response=answers({200: Archive}))
def export(request: Request) -> StreamingHttpResponse:
    return transfer.json_download(request.auth)


@router.get("/export/zip", response=answers({200: None}))
def export_with_files(request: Request) -> StreamingHttpResponse:
    return transfer.zip_download(request.auth)


@router.post(
    "/import", response=answers({200: Imported}), openapi_extra={"requestBody": ARCHIVE_BODY}
)
def import_file(request: Request) -> dict[str, list[str]]:
    """All or nothing. Repeating it adds nothing."""
    # Read as a stream, since `request.body` has the small limit that suits every other route.
    return {"session_ids": transfer.import_file(request.auth, request)}
