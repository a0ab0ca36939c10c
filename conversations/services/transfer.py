"""Taking one's data out, and bringing it in."""

from typing import Protocol

from django.contrib.auth.models import User
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from conversations import tasks
from conversations.models import Conversation, Profile
from conversations.services.errors import Refused
from conversations.transfer import exporting, importing
from conversations.transfer.format import BadFile, parse
from conversations.transfer.markdown import as_markdown

MAX_MEGABYTES = 50
MAX_BYTES = MAX_MEGABYTES * 2**20
TOO_LARGE = f"The file is over {MAX_MEGABYTES} MB. Split it, and import each part."


class TooLarge(Refused):
    status = 413


class Readable(Protocol):
    def read(self, size: int, /) -> bytes: ...


def import_file(user: User, file: Readable) -> list[str]:
    """The ids of the file's conversations, in its order."""
    data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise TooLarge(TOO_LARGE)
    try:
        ids = importing.store(user, parse(data))
    except BadFile as error:
        raise Refused(str(error)) from None
    tasks.wake(tasks.index)
    return ids


def json_download(user: User) -> StreamingHttpResponse:
    name = f"advisor-{Profile.of(user.pk).today()}.json"
    return _download(exporting.export(user), name, "application/json")


def markdown_download(conversation: Conversation) -> StreamingHttpResponse:
    name = f"{slugify(conversation.title, allow_unicode=True)[:60] or 'conversation'}.md"
    return _download(as_markdown(conversation), name, "text/markdown; charset=utf-8")


def _download(pieces: exporting.Pieces, name: str, content_type: str) -> StreamingHttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return StreamingHttpResponse(pieces, content_type, headers=headers)
