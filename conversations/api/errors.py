"""Every error is `{"detail": "cause and remedy"}`."""

from json import JSONDecodeError

from django.db import InterfaceError, OperationalError
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, HttpError, ValidationError

from conversations.errors import Refused

NOT_FOUND = "Not found. Check the address: it may have been deleted, or have expired."
DATABASE_FAULTS = (OperationalError, InterfaceError)
UNAUTHORIZED = "Send a valid token as `Authorization: Bearer TOKEN`. Make one on the settings page."


class NoReply(Refused):
    """A message was stored, and waiting for its reply came to nothing."""

    def __init__(self, status: int, text: str, code: str = "") -> None:
        super().__init__(text)
        self.status, self.code = status, code


def problem(status: int, detail: str) -> JsonResponse:
    return JsonResponse({"detail": detail}, status=status)


@csrf_exempt
def unknown_route(request: HttpRequest, rest: str) -> HttpResponse:
    return problem(404, "There is no such route. Routes have no trailing slash; see openapi.json.")


def why_unreadable(error: BaseException | None) -> str:
    """For what `json.loads` raises."""
    match error:
        case JSONDecodeError(msg=cause, lineno=line, colno=column):
            return f"The body is not valid JSON ({cause}). See line {line}, column {column}."
        case UnicodeDecodeError(start=byte):
            return f"The body is not valid text at byte {byte}. Send it as UTF-8."
        case RecursionError():
            return "The body is nested too deeply. See openapi.json for its shape."
        case ValueError():
            return "The body holds a number with thousands of digits. Send a smaller one."
    return ""


def install(api: NinjaAPI) -> None:
    @api.exception_handler(Refused)
    def refused(request: HttpRequest, error: Refused) -> HttpResponse:
        return JsonResponse({"detail": str(error)}, status=error.status, headers=error.headers)

    @api.exception_handler(HttpError)
    def unreadable(request: HttpRequest, error: HttpError) -> HttpResponse:
        return problem(error.status_code, why_unreadable(error.__cause__) or str(error))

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
