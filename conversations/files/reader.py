"""What a feature declares to be given files."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from conversations.models import StoredFile
from conversations.seam import features

Progress = Callable[[int], None]
"""Takes a percentage, and raises if the file has been removed. In a transaction it also locks."""


class Outcome(NamedTuple):
    text: str
    """For the user."""
    result: dict[str, Any]
    """The API's answer."""


class Reader(ABC):
    kind: str
    label: str
    """What a file is read as, such as "a statement"."""
    suffixes: tuple[str, ...]
    """For the browser's file picker. What a file holds decides whether it is read."""
    template = ""
    """Shown under a `file` that is done, or whose question it asks."""
    expires = True
    """Whether ADVISOR_RETENTION removes a file that is in no conversation."""

    @abstractmethod
    def suits(self, file: StoredFile) -> bool:
        """Whether to try a file that was dropped into a conversation. Readers take turns."""

    @abstractmethod
    def read(self, file: StoredFile, data: bytes, progress: Progress) -> Outcome:
        """Runs on a worker, and again after a crash. It raises those of `files.errors`."""

    def undo(self, file: StoredFile) -> None:  # noqa: B027
        """Remove what `read` stored: it did not finish, or the user has taken the file back."""


@cache
def readers() -> dict[str, Reader]:
    return {reader.kind: reader for feature in features() for reader in feature.readers}
