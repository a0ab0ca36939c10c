"""Conversations, which the API calls sessions."""

from datetime import datetime
from typing import Any
from uuid import UUID

from django.db import transaction
from ninja import Status
from pydantic import BaseModel, ConfigDict, Field

from conversations.api.shapes import Request, Shape, answers, newest_page, router_for
from conversations.erasure import purging
from conversations.memory import AnyPolicy
from conversations.models import Assistant, Conversation
from conversations.models.accounts import Scope
from conversations.services import conversations, ownership

router = router_for("sessions", Scope.CHAT)

PICK = "One of the models that the assistant allows. Empty for its own."


class NewSession(BaseModel):
    model_config = ConfigDict(extra="forbid")

    assistant: str = Assistant.DEFAULT_SLUG
    memory: AnyPolicy | None = None
    temporary: bool = False
    model: str = Field("", description=PICK)


class SessionChange(BaseModel):
    model_config = ConfigDict(extra="forbid")

    title: str | None = None
    memory: AnyPolicy | None = None
    model: str | None = Field(None, description=PICK)
    pinned: bool | None = None
    archived: bool | None = None


class Session(Shape):
    session_id: UUID = Field(validation_alias="id")
    title: str
    assistant: str = Field(validation_alias="assistant.slug")
    memory: dict[str, Any]
    model: str = Field("", validation_alias="wanted_model")
    temporary: bool
    pinned: bool = False
    archived: bool = False
    created_at: datetime
    last_active_at: datetime


class SessionPage(Shape):
    sessions: list[Session]
    next: str | None


class StartedSession(Shape):
    session_id: UUID


@router.post("/sessions", response=answers({201: StartedSession}))
def start_session(request: Request, body: NewSession = NewSession()) -> Status:  # noqa: B008
    conversation = conversations.start(
        request.auth, body.assistant, body.memory, temporary=body.temporary, model=body.model
    )
    return Status(201, {"session_id": conversation.id})


@router.get("/sessions", response=answers({200: SessionPage}))
def list_sessions(
    request: Request,
    cursor: str | None = None,
    pinned: bool | None = None,
    archived: bool | None = None,
) -> dict[str, Any]:
    """The most recently active first. All of them, unless `pinned` or `archived` is given."""
    owned = Conversation.objects.owned_by(request.auth).select_related("assistant")
    if pinned is not None:
        owned = owned.filter(pinned=pinned)
    if archived is not None:
        owned = owned.filter(archived=archived)
    page, following = newest_page(owned, "last_active_at", cursor)
    return {"sessions": page, "next": following}


@router.get("/sessions/{session_id}", response=answers({200: Session}))
def get_session(request: Request, session_id: UUID) -> Conversation:
    return ownership.conversation(request.auth, session_id)


@router.patch("/sessions/{session_id}", response=answers({200: Session}))
def change_session(request: Request, session_id: UUID, body: SessionChange) -> Conversation:
    conversation = ownership.conversation(request.auth, session_id)
    with transaction.atomic():
        if body.title is not None:
            conversations.rename(conversation, body.title)
        if body.memory is not None:
            conversations.set_policy(conversation, body.memory)
        if body.model is not None:
            conversations.set_model(conversation, body.model)
        if body.pinned is not None:
            conversations.set_pinned(conversation, body.pinned)
        if body.archived is not None:
            conversations.set_archived(conversation, body.archived)
    return conversation


@router.delete("/sessions/{session_id}", response=answers({204: None}))
def delete_session(request: Request, session_id: UUID) -> Status:
    purging.delete_conversation(ownership.conversation(request.auth, session_id))
    return Status(204, None)
