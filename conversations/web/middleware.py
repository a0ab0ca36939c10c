from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.http import HttpResponse
from django.shortcuts import resolve_url
from django.utils.deprecation import MiddlewareMixin
from django_htmx.http import HttpResponseClientRedirect

from conversations.services.errors import Refused
from conversations.web.requests import UserRequest

NO_STORE = {"Cache-Control": "no-store"}


class FragmentMiddleware(MiddlewareMixin):
    """Answers that a page can act on, for requests that cannot have their fragment."""

    def process_exception(self, request: UserRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, Refused):
            content_type = "text/plain; charset=utf-8"
            headers = {**NO_STORE, **error.headers}
            return HttpResponse(str(error), content_type, error.status, headers=headers)
        return None

    def process_response(self, request: UserRequest, response: HttpResponse) -> HttpResponse:
        """Left as it is, a redirect would put a whole page inside a fragment."""
        if not request.htmx or response.status_code != 302:
            return response
        location = response["Location"]
        if location.startswith(f"{resolve_url(settings.LOGIN_URL)}?"):
            location = redirect_to_login(request.htmx.current_url_abs_path or "/").url
        return HttpResponseClientRedirect(location, headers=NO_STORE)
