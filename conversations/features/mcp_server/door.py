"""The route. The SDK is large, so it is loaded by the first request that has a token."""

from asgiref.sync import async_to_sync
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from conversations.accounts import access
from conversations.api.errors import UNAUTHORIZED
from conversations.errors import Refused
from conversations.models.accounts import Scope


@login_not_required
@csrf_exempt
@never_cache
def mcp(request: HttpRequest) -> HttpResponse:
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    secret = secret.strip() if scheme.lower() == "bearer" else ""
    try:
        user = access.user_with_token(secret, Scope.MEMORY, only_reading=True)
    except Refused as refusal:
        return _refused(refusal.status, str(refusal))
    return _serve(request, secret) if user else _refused(401, UNAUTHORIZED)


@require_POST  # The server keeps no session, so it has no stream to GET and nothing to DELETE.
def _serve(request: HttpRequest, secret: str) -> HttpResponse:
    from . import server

    answer = async_to_sync(server.answer)(server.for_token(secret), request)
    return HttpResponse(answer.content, answer.headers.get("Content-Type"), answer.status_code)


def _refused(status: int, detail: str) -> HttpResponse:
    return JsonResponse({"detail": detail}, status=status, headers={"WWW-Authenticate": "Bearer"})


urlpatterns = [path("mcp", mcp, name="mcp")]
