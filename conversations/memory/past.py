"""What a policy can know beyond a conversation's own turns."""

from collections.abc import Iterable
from dataclasses import dataclass

from conversations.memory.notes import Excerpt, Fact, Summary


@dataclass(frozen=True)
class Step:
    """How the prompt before began. Beginning the same way lets a server skip that part."""

    first_turn: int
    fact_ids: frozenset[int]


@dataclass(frozen=True)
class Query:
    question: str
    context: str = ""
    """What a short follow-up refers to."""


class Past:
    """Knows nothing. A subclass looks things up, and only when it is asked."""

    def last_step(self) -> Step | None:
        return None

    def facts(self) -> list[Fact]:
        """The current ones, newest first."""
        return []

    def summary(self, window_start: int | None) -> Summary | None:
        """Of the turns before the window. None stands for a window with no turns."""
        return None

    def recall(self, query: Query, window_start: int | None) -> Iterable[Excerpt]:
        """Passages from outside the window, best first."""
        return []
