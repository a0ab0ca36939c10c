"""A ZIP that is sent as it is written."""

import re
import time
from collections.abc import AsyncIterable, AsyncIterator
from io import RawIOBase
from typing import Any
from zipfile import ZipFile, ZipInfo

from asgiref.sync import sync_to_async

from conversations.files import store
from conversations.models import StoredFile

Members = AsyncIterator[tuple[str, AsyncIterable[bytes]]]


class Unsent(RawIOBase):
    """It cannot seek, so zipfile never goes back to what has been sent."""

    def __init__(self) -> None:
        self._pieces: list[bytes] = []

    def write(self, data: Any) -> int:
        self._pieces.append(bytes(data))
        return len(data)

    def take(self) -> bytes:
        pieces, self._pieces = self._pieces, []
        return b"".join(pieces)


async def zipped(members: Members) -> AsyncIterator[bytes]:
    unsent = Unsent()
    with ZipFile(unsent, "w") as archive:
        async for name, pieces in members:
            with archive.open(ZipInfo(name, time.gmtime()[:6]), "w", force_zip64=True) as member:
                async for piece in pieces:
                    member.write(piece)
                    yield unsent.take()
    yield unsent.take()


def path(*names: str) -> str:
    """Whatever a user has called a file, it unpacks inside its folder, on any system."""
    return "/".join(re.sub(r'[\\/:*?"<>|\x00-\x1f]|^\.+$', "_", name) for name in names)


async def content_of(file: StoredFile) -> AsyncIterator[bytes]:
    yield await sync_to_async(store.bytes_of)(file)
