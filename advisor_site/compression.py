"""Django's gzip, which pads each response by a random amount against BREACH."""

from collections.abc import AsyncIterator
from typing import Any

from django.http import FileResponse, HttpRequest
from django.middleware.gzip import GZipMiddleware


class CompressionMiddleware(GZipMiddleware):
    """Django gzips each piece of a stream apart, and many clients read only the first.

    So a static file is made one piece, and a download, which may be large, is left as it is.
    """

    def process_request(self, request: HttpRequest) -> None:
        """Compressing marks an ETag as weak, and ServeStatic would not know it again."""
        if etag := request.META.get("HTTP_IF_NONE_MATCH"):
            request.META["HTTP_IF_NONE_MATCH"] = etag.removeprefix("W/")

    def process_response(self, request: HttpRequest, response: Any) -> Any:
        if response.streaming:
            is_whole_file = isinstance(response, FileResponse) and response.status_code == 200
            if not (is_whole_file and response.is_async):
                return response
            response.streaming_content = _in_one_piece(response.streaming_content)
        return super().process_response(request, response)


async def _in_one_piece(pieces: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    yield b"".join([piece async for piece in pieces])
