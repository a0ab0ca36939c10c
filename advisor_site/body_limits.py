"""Refusing a large request as it arrives. Left alone, Django stores any body before looking."""

import logging
from io import BytesIO
from typing import Any

from asgiref.sync import sync_to_async
from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.sessions.backends.db import SessionStore
from django.core.handlers.asgi import ASGIHandler, ASGIRequest
from django.db import DatabaseError, connections
from django.http import HttpResponse
from django.template.loader import render_to_string
from django.urls import get_script_prefix, reverse, set_script_prefix

from conversations import errors
from conversations.api.errors import UNAUTHORIZED, problem
from conversations.api.shapes import TokenAuth
from conversations.features.completions import body as completion_body
from conversations.features.completions import errors as completion_errors
from conversations.files import store
from conversations.models.accounts import Scope
from conversations.services import transfer
from conversations.web import increments, outage

logger = logging.getLogger(__name__)

MEGABYTE = 2**20
# The longest message takes 384,000 bytes when every character is escaped to twelve.
MAX_BYTES = MEGABYTE
TOO_LARGE = "The request is over the limit of 1 MB. Shorten it, or send it in parts."
LOGGED_OUT = "You are not logged in. Log in, then choose the file again."


class BodyRefused(Exception):
    def __init__(self, status: int, detail: str) -> None:
        self.status, self.detail = status, detail


class Gate:
    """Stands between the server and Django for one request, and counts its bytes."""

    def __init__(self, scope: dict[str, Any], receive: Any) -> None:
        self.scope, self._receive = scope, receive
        length = dict(scope["headers"]).get(b"content-length", b"")
        self._declared = int(length) if length.isdigit() else 0
        self._received = 0
        self._limit = MAX_BYTES

    async def receive(self) -> Any:
        await self._admit(self._declared)
        message = await self._receive()
        self._received += len(message.get("body", b""))
        await self._admit(self._received)
        return message

    async def _admit(self, size: int) -> None:
        if size <= self._limit:
            return
        if self._is_openai:
            self._limit, refusal = completion_body.MAX_BYTES, completion_body.TOO_LARGE
        else:
            limit, refusal = self._upload_limit()
            self._limit = limit + MAX_BYTES  # A form wraps its file in a little more.
        if size > self._limit:
            raise BodyRefused(413, refusal)
        if await sync_to_async(self._is_anonymous)():
            raise BodyRefused(401, UNAUTHORIZED) if self._is_api else BodyRefused(403, LOGGED_OUT)

    def _upload_limit(self) -> tuple[int, str]:
        if self.scope["path"] in {reverse("transfer"), reverse("api-1:import_file")}:
            return transfer.MAX_BYTES, transfer.TOO_LARGE
        if dict(self.scope["headers"]).get(b"content-type", b"").startswith(b"multipart/"):
            return store.MAX_BYTES, store.TOO_LARGE
        return 0, TOO_LARGE

    @property
    def _is_api(self) -> bool:
        return self._is_openai or self._is_under("api/")

    @property
    def _is_openai(self) -> bool:
        return self._is_under("v1/")

    def _is_under(self, folder: str) -> bool:
        return bool(self.scope["path"].startswith(get_script_prefix() + folder))

    def _is_anonymous(self) -> bool:
        request = ASGIRequest(self.scope, BytesIO())
        request.session = SessionStore(request.COOKIES.get(settings.SESSION_COOKIE_NAME))
        auth = TokenAuth(Scope.CHAT if self._is_openai else Scope.ALL)
        try:
            return not (auth(request) if self._is_api else get_user(request).is_active)
        except errors.Refused as refusal:
            raise BodyRefused(refusal.status, str(refusal)) from None
        except DatabaseError:
            return False  # The request goes on, to be told of the outage as any other is.
        finally:
            connections.close_all()  # A slow upload must not hold one.

    def answer(self, refusal: BodyRefused) -> HttpResponse:
        if self._is_openai:
            error = completion_errors.Invalid(refusal.detail, status=refusal.status)
            return completion_errors.response(error)
        if self._is_api:
            return problem(refusal.status, refusal.detail)
        if b"hx-request" in dict(self.scope["headers"]):
            return HttpResponse(refusal.detail, "text/plain; charset=utf-8", refusal.status)
        page = render_to_string("too_large.html", {"detail": refusal.detail})
        return HttpResponse(page, status=refusal.status)

    def disk_full(self) -> HttpResponse:
        if self._is_openai:
            return self.answer(BodyRefused(503, outage.DISK_FULL))
        return outage.unavailable(ASGIRequest(self.scope, BytesIO()), outage.DISK_FULL)


class LimitedHandler(ASGIHandler):
    async def handle(self, scope: Any, receive: Any, send: Any) -> None:
        scope = under_prefix(scope)
        if response := await increments.answer(scope):
            return await self.send_response(response, send)
        gate = Gate(scope, receive)
        try:
            await super().handle(scope, gate.receive, send)
        except BodyRefused as refusal:
            await self.send_response(gate.answer(refusal), send)
        except OSError as error:  # A large body is written to a file before any view runs.
            if not errors.disk_is_full(error):
                raise
            logger.error("A request could not be received: the disk is full.")
            await self.send_response(gate.disk_full(), send)


def under_prefix(scope: dict[str, Any]) -> dict[str, Any]:
    """Some proxies strip the prefix, and Django builds redirects from the whole path."""
    prefix, path = settings.ADVISOR_URL_PREFIX, scope["path"]
    set_script_prefix(prefix)  # Django does so only once it has read the body.
    return scope if f"{path}/".startswith(f"{prefix}/") else scope | {"path": prefix + path}
