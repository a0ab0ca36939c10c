"""The routes under /v1."""

from collections.abc import Callable, Coroutine
from typing import Any

from asgiref.sync import sync_to_async
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import User
from django.http import Http404, HttpRequest, HttpResponseBase, JsonResponse
from django.urls import path
from django.views.decorators.csrf import csrf_exempt

from conversations.api import events
from conversations.api.errors import DATABASE_FAULTS, UNAUTHORIZED
from conversations.api.shapes import TokenAuth
from conversations.errors import Refused, disk_is_full
from conversations.models import Assistant
from conversations.models.accounts import Scope
from conversations.services import conversations
from conversations.web import outage

from . import asking, errors
from .answers import Completion
from .body import Body, parse
from .errors import Invalid

View = Callable[..., Coroutine[Any, Any, HttpResponseBase]]

ROUTES = "Advisor has POST /v1/chat/completions and GET /v1/models, with no trailing slash."
JUST_DELETED = "The conversation has just been deleted. Send the message again."


def door(method: str, view: View) -> View:
    """The token is the only login, and every refusal has OpenAI's shape."""

    async def guarded(request: HttpRequest, **parameters: str) -> HttpResponseBase:
        try:
            user = await sync_to_async(TokenAuth(Scope.CHAT))(request)
            if not user:
                raise Invalid(UNAUTHORIZED, status=401)
            if method not in {request.method, "ANY"}:
                refusal = Invalid(f"This route takes only {method}.", status=405)
                refusal.headers = {"Allow": method}
                raise refusal
            return await view(request, user, **parameters)
        except Refused as error:
            return errors.response(error)
        except Http404:
            return errors.response(Invalid(JUST_DELETED, status=409))
        except DATABASE_FAULTS as error:
            cause = outage.DISK_FULL if disk_is_full(error) else outage.UNAVAILABLE
            return errors.response(Invalid(cause, status=503))

    return login_not_required(csrf_exempt(guarded))


async def complete(request: HttpRequest, user: User) -> HttpResponseBase:
    body, completion = await _begin(request, user)
    if body.stream:
        return events.response(completion.stream(with_usage=body.streams_usage))
    return JsonResponse(await completion.whole())


@sync_to_async
def _begin(request: HttpRequest, user: User) -> tuple[Body, Completion]:
    body = parse(request.read())  # `request.body` has a lower limit than this route.
    assistant = _assistant(body.model)
    is_retry = request.headers.get("X-Stainless-Retry-Count", "0") != "0"  # From OpenAI's SDKs.
    exchange_id, reply_id = asking.ask(user, assistant, body, is_retry=is_retry)
    return body, Completion(user.pk, exchange_id, reply_id, assistant.slug, body.stop)


async def list_models(request: HttpRequest, user: User) -> JsonResponse:
    models = [_as_model(assistant) async for assistant in Assistant.objects.all()]
    return JsonResponse({"object": "list", "data": models})


async def get_model(request: HttpRequest, user: User, slug: str) -> JsonResponse:
    return JsonResponse(_as_model(await sync_to_async(_assistant)(slug)))


async def unknown_route(request: HttpRequest, user: User, rest: str = "") -> JsonResponse:
    raise Invalid(f"There is no such route. {ROUTES}", code="unknown_url", status=404)


def _assistant(slug: str) -> Assistant:
    try:
        return conversations.assistant_named(slug)
    except Refused as error:
        raise Invalid(str(error), "model", "model_not_found", 404) from None


def _as_model(assistant: Assistant) -> dict[str, Any]:
    fixed = {"object": "model", "created": 0, "owned_by": "advisor"}
    return {"id": assistant.slug, "name": assistant.name, **fixed}


urlpatterns = [
    path("v1/chat/completions", door("POST", complete), name="chat_completions"),
    path("v1/models", door("GET", list_models), name="list_models"),
    path("v1/models/<path:slug>", door("GET", get_model), name="get_model"),
    path("v1/<path:rest>", door("ANY", unknown_route)),
    path("v1/", door("ANY", unknown_route)),
]
