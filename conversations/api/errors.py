"""Every error is `{"detail": "cause and remedy"}`."""

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, ValidationError

from conversations.services.errors import Refused

NOT_FOUND = "Not found. Check the address: it may have been deleted, or have expired."
UNAUTHORIZED = "Send a valid token as `Authorization: Bearer TOKEN`. Make one on the settings page."


def problem(status: int, detail: str) -> JsonResponse:
    return JsonResponse({"detail": detail}, status=status)


@csrf_exempt
def unknown_route(request: HttpRequest, rest: str) -> HttpResponse:
    return problem(404, "There is no such route. Routes have no trailing slash; see openapi.json.")


def install(api: NinjaAPI) -> None:
    @api.exception_handler(Refused)
    def refused(request: HttpRequest, error: Refused) -> HttpResponse:
        return problem(error.status, str(error))

    @api.exception_handler(Http404)
    def not_found(request: HttpRequest, error: Http404) -> HttpResponse:
        return problem(404, NOT_FOUND)

    @api.exception_handler(AuthenticationError)
    def unauthorized(request: HttpRequest, error: AuthenticationError) -> HttpResponse:
        return problem(401, UNAUTHORIZED)

    @api.exception_handler(ValidationError)
    def invalid(request: HttpRequest, error: ValidationError) -> HttpResponse:
        if any(fault["loc"][0] == "path" for fault in error.errors):
            return problem(404, NOT_FOUND)
        # A place starts with where the value came from, and for a body goes on with its parameter.
        faults = [
            f"{'.'.join(map(str, fault['loc'][2:] or fault['loc'][-1:]))}: {fault['msg']}."
            for fault in error.errors[:5]
        ]
        return problem(422, " ".join(faults))
