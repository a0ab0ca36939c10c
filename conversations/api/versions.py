"""Editing a message, and stepping between versions."""

from uuid import UUID

from ninja import Status

from conversations.api.messages import Accepted, Question, StoredMessage, get_message
from conversations.api.shapes import Request, Shape, answers, router_for
from conversations.models.accounts import Scope
from conversations.replies import figures
from conversations.services import chat, versions

router = router_for("messages", Scope.CHAT)

MESSAGE = "/sessions/{session_id}/messages/{message_id}"


class Versions(Shape):
    versions: list[StoredMessage]
    current_id: int | None


@router.post(f"{MESSAGE}/edit", response=answers({202: Accepted}))
def edit_message(request: Request, session_id: UUID, message_id: int, body: Question) -> Status:
    """Queues a reply to the new version. The later turns go with the old one."""
    reply = chat.edit(get_message(request, session_id, message_id), body.message)
    return Status(202, {"message_id": reply.pk})


@router.get(f"{MESSAGE}/versions", response=answers({200: Versions}))
def list_versions(request: Request, session_id: UUID, message_id: int) -> dict[str, object]:
    """Oldest first. `currentId` is null while their branch is out of view."""
    found = versions.of(get_message(request, session_id, message_id))
    figures.attach(found, request.auth.pk)
    current = next((version.pk for version in found if not version.replaced_at), None)
    return {"versions": found, "current_id": current}


@router.post(f"{MESSAGE}/show", response=answers({204: None}))
def show_version(request: Request, session_id: UUID, message_id: int) -> Status:
    """Makes this version current, with the turns that lead to it and those that followed it."""
    versions.show(get_message(request, session_id, message_id))
    return Status(204, None)
