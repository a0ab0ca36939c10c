from collections.abc import Callable
from typing import Any

from asgiref.sync import iscoroutinefunction
from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render, resolve_url
from django.urls import reverse
from django.utils import timezone
from django.utils.cache import add_never_cache_headers
from django.utils.deprecation import MiddlewareMixin
from django_htmx.http import HttpResponseClientRedirect

from conversations.errors import Refused
from conversations.models import Profile
from conversations.web.requests import UserRequest

NO_STORE = {"Cache-Control": "no-store"}
PLAIN_TEXT = "text/plain; charset=utf-8"
SOMEONE_ELSE = (
    "This page is out of date: someone else has logged in on this browser. "
    "Nothing was changed. Reload the page."
)


class DrawnForMiddleware(MiddlewareMixin):
    """A page acts only for the user it was drawn for.

    A new login changes the CSRF token, which is all that stops a page with no script. signing.js
    renews the token so that the same user can carry on, and so it also names that user.
    """

    def process_view(self, request: UserRequest, view: object, *_: object) -> HttpResponse | None:
        if getattr(view, "csrf_exempt", False):  # The API, which knows its user by a token.
            return None
        drawn_for = request.headers.get("Drawn-For") or request.POST.get("drawn_for")
        if not drawn_for or request.session.get(SESSION_KEY) in {None, drawn_for}:
            return None
        if request.htmx:
            return HttpResponse(SOMEONE_ELSE, PLAIN_TEXT, 403)
        return render(request, "403_csrf.html", {"detail": SOMEONE_ELSE}, status=403)


class FragmentMiddleware(MiddlewareMixin):
    """Answers that no proxy keeps, and that a page can act on if it cannot have its fragment."""

    def process_exception(self, request: UserRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, Refused):
            return HttpResponse(str(error), PLAIN_TEXT, error.status, headers=error.headers)
        return None

    def process_response(self, request: UserRequest, response: HttpResponse) -> HttpResponse:
        if (match := request.resolver_match) and getattr(match.func, "login_required", True):
            add_never_cache_headers(response)
        # Left as it is, a redirect would put a whole page inside a fragment.
        if not request.htmx or response.status_code != 302:
            return response
        location = response["Location"]
        if location.startswith(f"{resolve_url(settings.LOGIN_URL)}?"):
            location = redirect_to_login(request.htmx.current_url_abs_path or reverse("home")).url
        return HttpResponseClientRedirect(location, headers=NO_STORE)


class LocalTimeMiddleware(MiddlewareMixin):
    """Every page shows dates and times in its reader's time zone."""

    def process_view(self, request: HttpRequest, view: Callable[..., Any], *arguments: Any) -> None:
        # The views that wait for a reply show no time, and are asked too often to spend a query.
        if not iscoroutinefunction(view) and request.user.is_authenticated:
            timezone.activate(Profile.of(request.user.pk).zone)

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        timezone.deactivate()
        return response
