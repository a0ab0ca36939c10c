"""Server-sent events."""

import json
from collections.abc import AsyncIterator

from django.http import StreamingHttpResponse

MEDIA_TYPE = "text/event-stream"
KEEP_ALIVE = ": waiting\n\n"


def event(data: object, name: str = "") -> str:
    """JSON has no line breaks, so no text can end an event or begin another."""
    heading = f"event: {name}\n" if name else ""
    return f"{heading}data: {json.dumps(data)}\n\n"


def response(events: AsyncIterator[str]) -> StreamingHttpResponse:
    unbuffered = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
    return StreamingHttpResponse(events, f"{MEDIA_TYPE}; charset=utf-8", headers=unbuffered)
