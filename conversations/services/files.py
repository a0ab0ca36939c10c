"""Adding files, answering what one leaves open, and removing them."""

from collections.abc import AsyncIterator, Mapping
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.files import File
from django.db import transaction
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

from conversations import locks, tasks
from conversations.errors import Conflict, Refused, TooFast
from conversations.files import reading, store
from conversations.files.reader import readers
from conversations.memory.stored.prompts import last_turn
from conversations.models import Assistant, Conversation, RateCounter, StoredFile
from conversations.models.import_job import State
from conversations.services import conversations
from conversations.text import one_line
from conversations.waking import wake

MAX_WAITING = 30


def add(
    user: User,
    upload: File,
    kind: str = "",
    conversation: Conversation | None = None,
    options: Mapping[str, Any] | None = None,
) -> StoredFile:
    """Queue a file to be read as this kind, or else by whichever reader takes it."""
    if kind or not conversation:
        _check(kind)
    _count(user)
    file = store.put(upload)
    file.owner, file.conversation, file.options = user, conversation, dict(options or {})
    file.kind, file.is_kind_chosen = kind, bool(kind)
    with transaction.atomic():
        locks.on_user(user.pk)
        if conversation:
            conversations.hold(conversation)
            file.after_turn = last_turn(conversation)
            title = one_line(file.name, Conversation.AUTOMATIC_TITLE_LENGTH)
            Conversation.objects.filter(pk=conversation.pk, title="").update(title=title)
        file.save()
        wake(tasks.files)
    return file


def add_for_assistant(assistant: Assistant, upload: File, kind: str) -> StoredFile:
    file = store.put(upload)
    file.assistant, file.kind, file.is_kind_chosen = assistant, kind, True
    file.save()
    wake(tasks.files)
    return file


def answer(file: StoredFile, options: Mapping[str, Any], kind: str = "") -> None:
    """Read it again with what the user has now said, perhaps as another kind."""
    kind = kind or file.kind
    _check(kind)
    unread = StoredFile.objects.filter(pk=file.pk, state__in=[State.ASKING, State.FAILED])
    again = {"state": State.QUEUED, "attempt": 0, "question": None, "outcome": ""}
    if not unread.change(
        **again, kind=kind, is_kind_chosen=True, options={**file.options, **options}
    ):
        raise Conflict("This file is no longer waiting for an answer. Reload the page.")
    wake(tasks.files)


def remove(file: StoredFile) -> None:
    """With all that was read from it. One that is being read is undone by its worker."""
    reading.undo(file)
    StoredFile.objects.filter(pk=file.pk).delete()
    wake(tasks.files)


def download(file: StoredFile) -> StreamingHttpResponse:
    """Never as its own type, which a browser might run."""
    return attachment(_as_a_stream(store.bytes_of(file)), file.name, "application/octet-stream")


def attachment(pieces: AsyncIterator[Any], name: str, content_type: str) -> StreamingHttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return StreamingHttpResponse(pieces, content_type, headers=headers)


async def _as_a_stream(data: bytes) -> AsyncIterator[bytes]:
    """Which spares it compression."""
    yield data


def _check(kind: str) -> None:
    if kind not in readers():
        raise Refused(f"Say what kind of file this is, as one of: {', '.join(readers())}.")


def _count(user: User) -> None:
    if user.files.at_work().count() >= MAX_WAITING:
        raise TooFast(f"You have {MAX_WAITING} files waiting to be read. Let those finish.", 30)
    limit = settings.ADVISOR_RATE_LIMIT
    if limit and (wait := RateCounter.spend(user.pk, "file", limit, timedelta(minutes=1))):
        raise TooFast(f"The limit is {limit:,} files a minute. Try again in {wait} s.", wait)
