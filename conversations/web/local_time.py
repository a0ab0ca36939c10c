from collections.abc import Callable
from typing import Any

from asgiref.sync import iscoroutinefunction
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin

from conversations.models import Profile


class LocalTimeMiddleware(MiddlewareMixin):
    """Every page shows dates and times in its reader's time zone."""

    def process_view(self, request: HttpRequest, view: Callable[..., Any], *arguments: Any) -> None:
        # The views that wait for a reply show no time, and are asked too often to spend a query.
        if not iscoroutinefunction(view) and request.user.is_authenticated:
            timezone.activate(Profile.of(request.user.pk).zone)

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        timezone.deactivate()
        return response
