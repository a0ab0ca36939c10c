"""Answering a poll with only the text that is new.

Middleware costs several times what that answer does, so it is given before any runs. The page
that was drawn through the middleware carries a ticket, good for one reply and one login. Any poll
that is about more than new text goes on to `turns.poll`.
"""

import asyncio
import re
from typing import Any

from django.conf import settings
from django.core.signing import BadSignature, Signer
from django.db import DatabaseError
from django.http import HttpResponse, parse_cookie
from django.template.loader import render_to_string
from django.urls import reverse

from conversations.markup.rendering import settled_and_open
from conversations.models import Message
from conversations.models.accounts import digest_of
from conversations.services import waiting
from conversations.web import turns
from conversations.web.requests import UserRequest

PATH = re.compile(r"/m/([0-9]{1,18})/poll/")
# One parameter holds it all, so that the address needs no escaping in a page.
QUERY = re.compile(r"after=([0-9]{1,9})\.([0-9]{1,9})\.([\w.-]+)", re.ASCII)
HEADERS = {"Cache-Control": "no-store", "Content-Security-Policy": "sandbox"}
# A longer text is drawn on a thread, where it holds up no other request.
QUICK_CHARACTERS = 4000


def poll_address(request: UserRequest, reply: Message) -> str:
    address, session_key = reverse("poll", args=[reply.pk]), request.session.session_key
    if reply.phase == "thinking" or not session_key:
        return f"{address}?seen={reply.revision}"
    calls = len(reply.tool_calls.all()) if getattr(reply, "has_calls", True) else 0
    drawn = _drawn(reply.reasoning, calls, request.user.password)
    return f"{address}?after={reply.revision}.0.{_signer(reply.pk, session_key).sign(drawn)}"


def _signer(reply_id: int, session_key: str) -> Signer:
    return Signer(salt=f"poll {reply_id} {session_key}", sep=".")


def _drawn(reasoning: str, calls: int, password_hash: str) -> str:
    """Changes when the turn must be drawn again, or when its owner's logins end."""
    return digest_of(f"{len(reasoning)} {calls} {password_hash}")[:12]


async def answer(scope: dict[str, Any]) -> HttpResponse | None:
    """None leaves the request to `turns.poll`."""
    path = PATH.fullmatch(scope["path"].removeprefix(settings.ADVISOR_URL_PREFIX))
    query = path and QUERY.match(scope["query_string"].decode("latin-1"))
    if scope["method"] != "GET" or not path or not query:
        return None
    reply_id, seen, start, ticket = int(path[1]), int(query[1]), int(query[2]), query[3]
    cookies = parse_cookie(dict(scope["headers"]).get(b"cookie", b"").decode("latin-1"))
    session_key = cookies.get(settings.SESSION_COOKIE_NAME, "")
    seconds = turns.HOLD_SECONDS if seen else turns.QUEUED_HOLD_SECONDS
    try:
        drawn = _signer(reply_id, session_key).unsign(ticket)
        now = await waiting.for_progress(reply_id, seen, seconds, session_key)
    except (BadSignature, DatabaseError):
        return None
    scope[turns.WAS_HELD] = True
    if not now or not now.content or drawn != _drawn(now.reasoning, now.calls, now.owners_password):
        return None
    text = now.content[start:]
    is_quick = len(text) <= QUICK_CHARACTERS
    parts = settled_and_open(text) if is_quick else await asyncio.to_thread(settled_and_open, text)
    poll = f"{scope['path']}?after={now.revision}.{start + parts.length}.{ticket}"
    context = {"parts": parts, "reply_id": str(reply_id), "poll": poll}
    return HttpResponse(render_to_string("chat/increment.html", context), headers=HEADERS)
