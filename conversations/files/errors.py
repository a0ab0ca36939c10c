"""Why a file was not read. Each text gives the user the cause and the remedy."""

from collections.abc import Sequence
from typing import Any

from conversations.errors import Refused


class Unreadable(Refused):
    pass


class WrongKind(Unreadable):
    """The file may be sound, and another reader may take it."""


class Undecided(Refused):
    """The file leaves something open that only the user can say."""

    def __init__(self, text: str, needs: Sequence[str], shown: dict[str, Any]) -> None:
        """`shown` is JSON for the form that asks."""
        super().__init__(text, needs, shown)
        self.needs, self.shown = list(needs), shown

    def __str__(self) -> str:
        return str(self.args[0])
