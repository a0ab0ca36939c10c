"""What a request gets when it fails on our side."""

import sys

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views import defaults

UNAVAILABLE = "The database does not answer. What was saved is safe: try again in a moment."


def server_error(request: HttpRequest) -> HttpResponse:
    """As `handler500`, this also sees what middleware raises."""
    if not isinstance(sys.exception(), OperationalError | InterfaceError):
        return defaults.server_error(request)
    response: HttpResponse
    if request.path.startswith("/api/"):
        response = JsonResponse({"detail": UNAVAILABLE})
    elif "HX-Request" in request.headers:
        response = HttpResponse(UNAVAILABLE, "text/plain; charset=utf-8")
    else:
        response = HttpResponse(render_to_string("503.html", {"detail": UNAVAILABLE}))
    response.status_code = 503
    response["Retry-After"] = "5"
    response["Cache-Control"] = "no-store"
    return response
