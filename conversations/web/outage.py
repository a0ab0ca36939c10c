"""The health check, and what a request gets when it fails on our side."""

import sqlite3
import sys

from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError, InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views import defaults
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from conversations import errors
from conversations.models import WorkerHeartbeat

UNAVAILABLE = "The database does not answer. What was saved is safe: try again in a moment."
DISK_FULL = "The server's disk is full. What was saved is safe. Ask an admin to make room."
DISK_FAILS = "The server's disk is full or failing. What was saved is safe. Tell an admin."


@login_not_required
@require_safe
@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    try:
        if WorkerHeartbeat.is_recent():
            return JsonResponse({"detail": "ok"})
        detail = "No worker answers. Run `advisor doctor`."
    except DatabaseError:
        detail = "The database does not answer. Run `advisor doctor`."
    return JsonResponse({"detail": detail}, status=503)


def server_error(request: HttpRequest) -> HttpResponse:
    """As `handler500`, this also sees what middleware raises."""
    detail = _cause_of(sys.exception())
    return unavailable(request, detail) if detail else defaults.server_error(request)


def unavailable(request: HttpRequest, detail: str) -> HttpResponse:
    response: HttpResponse
    if request.path_info.startswith("/api/"):
        response = JsonResponse({"detail": detail})
    elif "HX-Request" in request.headers:
        response = HttpResponse(detail, "text/plain; charset=utf-8")
    else:
        response = HttpResponse(render_to_string("503.html", {"detail": detail}))
    response.status_code = 503
    response["Retry-After"] = "5"
    response["Cache-Control"] = "no-store"
    return response


def _cause_of(error: BaseException | None) -> str:
    if errors.disk_is_full(error):
        return DISK_FULL
    if not isinstance(error, OperationalError | InterfaceError):
        return ""
    # All that SQLite says of a quota, or of a full disk when it cannot grow its WAL's index.
    primary_code = getattr(error.__cause__, "sqlite_errorcode", 0) & 0xFF
    return DISK_FAILS if primary_code == sqlite3.SQLITE_IOERR else UNAVAILABLE
