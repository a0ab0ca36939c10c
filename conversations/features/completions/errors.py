"""Errors in OpenAI's shape."""

from typing import Any

from django.http import JsonResponse

from conversations.api.errors import NoReply
from conversations.errors import Refused
from conversations.llm.errors import Overflow

TYPES = {401: "authentication_error", 403: "permission_error", 429: "rate_limit_error"}
CODES = {401: "invalid_api_key", 413: "request_too_large", 429: "rate_limit_exceeded"}
TOO_LONG = "context_length_exceeded"


class Invalid(Refused):
    def __init__(
        self, text: str, param: str | None = None, code: str | None = None, status: int = 400
    ) -> None:
        super().__init__(text)
        self.param, self.code, self.status = param, code, status


def described(error: Refused) -> tuple[int, dict[str, Any]]:
    """Its status and its body."""
    status = 400 if error.status == 422 else error.status
    code = error.code if isinstance(error, Invalid | NoReply) else None
    if code == Overflow.code:
        status, code = 400, TOO_LONG
    fields = {
        "message": str(error),
        "type": "server_error" if status >= 500 else TYPES.get(status, "invalid_request_error"),
        "param": error.param if isinstance(error, Invalid) else None,
        "code": code or CODES.get(status),
    }
    return status, {"error": fields}


def response(error: Refused) -> JsonResponse:
    status, body = described(error)
    # OpenAI's SDKs would send a conflict again, to no avail.
    final = {"X-Should-Retry": "false"} if status == 409 else {}
    return JsonResponse(body, status=status, headers={**error.headers, **final})
