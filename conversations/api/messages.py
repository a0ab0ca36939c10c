"""Sending and reading messages, and seeing what the model is sent."""

from collections.abc import AsyncIterator
from datetime import datetime
from operator import not_
from typing import Any
from uuid import UUID

from asgiref.sync import sync_to_async
from django.conf import settings
from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from ninja import Field, Header, Status

from conversations.api import events
from conversations.api.errors import DATABASE_FAULTS, NOT_FOUND, NoReply
from conversations.api.shapes import Problem, Request, Shape, answers, newest_page, router_for
from conversations.llm.errors import Silent
from conversations.models import Message
from conversations.models.accounts import Scope
from conversations.replies import figures, lifecycle, prompt_records
from conversations.replies.figures.sources import by_kind
from conversations.services import chat, ownership, waiting

router = router_for("messages", Scope.CHAT)

# The worker's own verdict on a silent model should arrive before a waiting request gives up.
EXTRA_WAIT_SECONDS = 10
STILL_WAITING = "The reply is taking too long. It carries on: fetch the messages later to read it."
LOST_TRACK = "The database does not answer. What was saved is safe: fetch the messages later."
STREAM = {"responses": {200: {"content": {events.MEDIA_TYPE: {"schema": {"type": "string"}}}}}}
NOTHING_SENT: dict[str, Any] = {
    "messages": [],
    "tokens": 0,
    "model": "",
    "prompt_tokens": None,
    "reply_tokens": None,
    "left_out": 0,
}


class Question(Shape):
    message: str


class Accepted(Shape):
    message_id: int


class Answer(Accepted):
    reply: str
    status: Message.Status
    cut_short: bool


class FigureSource(Shape):
    kind: str = Field(validation_alias="source.kind", json_schema_extra={"enum": [*by_kind()]})
    id: int = Field(validation_alias="row.pk")
    quote: str
    conversation_id: UUID | None = Field(serialization_alias="sessionId")
    message_id: int | None
    document_id: UUID | None = Field(None, validation_alias="file_id", exclude_if=not_)
    file: str | None = Field(None, validation_alias="passage.file", exclude_if=not_)
    page: int | None = Field(None, validation_alias="passage.page", exclude_if=not_)


class Citation(Shape):
    document_id: UUID = Field(validation_alias="file_id")
    file: str = Field(validation_alias="passage.file")
    page: int = Field(validation_alias="passage.page")
    text: str


class Figure(Shape):
    text: str
    start: int
    end: int
    source: FigureSource | None
    contradicts: FigureSource | None


class StoredMessage(Shape, json_schema_serialization_defaults_required=True):
    id: int
    role: Message.Role
    content: str
    status: Message.Status
    error: str
    created_at: datetime
    figures: list[Figure] = []
    citations: list[Citation] = []


class MessagePage(Shape):
    messages: list[StoredMessage]
    next: str | None


class SentMessage(Shape):
    role: str
    content: str


class Preview(Shape):
    messages: list[SentMessage]
    tokens: int


class ReceiptShape(Preview):
    model: str
    prompt_tokens: int | None
    reply_tokens: int | None
    left_out: int


@router.post(
    "/sessions/{session_id}/messages",
    response=answers({200: Answer, 202: Accepted, 502: Problem, 504: Problem}),
    openapi_extra=STREAM,
)
async def send_message(
    request: Request,
    session_id: UUID,
    body: Question,
    prefer: str = Header("", alias="Prefer"),
    key: str = Header("", alias="Idempotency-Key"),
) -> Status | StreamingHttpResponse:
    """Waits for the reply, unless `Prefer: respond-async` is sent.

    With `Accept: text/event-stream`, the reply comes as server-sent events.
    """
    conversation = await sync_to_async(ownership.conversation)(request.auth, session_id)
    reply = await sync_to_async(chat.send)(conversation, body.message, key)
    if "respond-async" in prefer.lower():
        return Status(202, {"message_id": reply.pk})
    if request.get_preferred_type(["application/json", events.MEDIA_TYPE]) == events.MEDIA_TYPE:
        return events.response(_events_of(reply.pk))
    await waiting.for_end(reply.pk, patience())
    return Status(200, _answer(await finished(reply.pk)))


def patience() -> float:
    return float(settings.ADVISOR_TIMEOUT.total_seconds() + EXTRA_WAIT_SECONDS)


async def finished(reply_id: int) -> Message:
    """The reply that was waited for, unless there is none to give."""
    reply = await waiting.outcome(reply_id)
    if reply is None:
        raise NoReply(404, NOT_FOUND)
    if reply.is_unfinished:
        raise NoReply(504, STILL_WAITING)
    if reply.status == Message.Status.FAILED:
        status = {Silent.code: 504, lifecycle.REFUSED: 429}.get(reply.error_code, 502)
        raise NoReply(status, reply.error, reply.error_code)
    return reply


async def _events_of(reply_id: int) -> AsyncIterator[str]:
    yield events.event({"messageId": reply_id}, "accepted")
    sent = ""
    try:
        async for text in waiting.texts(reply_id, patience()):
            yield _change(sent, text)
            sent = text
        reply = await finished(reply_id)
    except NoReply as error:
        yield events.event({"detail": str(error), "status": error.status}, "error")
    except DATABASE_FAULTS:
        yield events.event({"detail": LOST_TRACK, "status": 503}, "error")
    else:
        yield _change(sent, reply.content)
        yield events.event(_answer(reply).model_dump(by_alias=True), "done")


def _change(sent: str, text: str) -> str:
    if text == sent:
        return events.KEEP_ALIVE
    if text.startswith(sent):
        return events.event({"text": text.removeprefix(sent)}, "delta")
    return events.event({"text": text}, "replace")  # What was sent turned out to be reasoning.


def _answer(reply: Message) -> Answer:
    status = Message.Status(reply.status)
    return Answer(
        message_id=reply.pk, reply=reply.content, status=status, cut_short=reply.cut_short
    )


@router.get("/sessions/{session_id}/messages", response=answers({200: MessagePage}))
def list_messages(request: Request, session_id: UUID, cursor: str | None = None) -> dict[str, Any]:
    """The newest page, oldest message first. `next` leads to the page before it."""
    messages = ownership.conversation(request.auth, session_id).messages.current()
    page, earlier = newest_page(messages, "turn", cursor)
    figures.attach(page, request.auth.pk)
    return {"messages": page[::-1], "next": earlier}


@router.get("/sessions/{session_id}/messages/{message_id}", response=answers({200: StoredMessage}))
def get_message(request: Request, session_id: UUID, message_id: int) -> Message:
    conversation = ownership.conversation(request.auth, session_id)
    message = get_object_or_404(conversation.messages, pk=message_id)
    figures.attach([message], conversation.owner_id)
    return message


@router.post("/sessions/{session_id}/messages/{message_id}/stop", response=answers({204: None}))
def stop_reply(request: Request, session_id: UUID, message_id: int) -> Status:
    chat.stop(get_message(request, session_id, message_id))
    return Status(204, None)


@router.post(
    "/sessions/{session_id}/messages/{message_id}/retry", response=answers({202: Accepted})
)
def retry_reply(request: Request, session_id: UUID, message_id: int) -> Status:
    return Status(202, {"message_id": chat.retry(get_message(request, session_id, message_id)).pk})


@router.get(
    "/sessions/{session_id}/messages/{message_id}/receipt", response=answers({200: ReceiptShape})
)
def get_receipt(request: Request, session_id: UUID, message_id: int) -> dict[str, Any]:
    reply = get_message(request, session_id, message_id)
    if reply.figure_sources is not None and not hasattr(reply, "receipt"):  # Code wrote it.
        return NOTHING_SENT
    record = ownership.prompt_record(request.auth, reply.pk)
    reading = prompt_records.read(record)
    return {
        "messages": reading.prompt.messages(),
        "tokens": record.estimated_tokens,
        "model": record.model,
        "prompt_tokens": record.prompt_tokens,
        "reply_tokens": record.reply_tokens,
        "left_out": reading.left_out,
    }


@router.post("/sessions/{session_id}/preview", response=answers({200: Preview}))
def preview(request: Request, session_id: UUID, body: Question) -> dict[str, Any]:
    """What sending this message would give the model. Stores nothing."""
    prompt, budget = chat.preview(ownership.conversation(request.auth, session_id), body.message)
    return {"messages": prompt.messages(), "tokens": sum(prompt.tokens(budget).values())}


@router.post("/sessions/{session_id}/typing", response=answers({204: None}))
def typing(request: Request, session_id: UUID, body: Question) -> Status:
    """Lets a local model read ahead for this draft, which is not stored."""
    chat.warm(ownership.conversation(request.auth, session_id), typing=True, draft=body.message)
    return Status(204, None)
