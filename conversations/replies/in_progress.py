"""The replies that this process is writing, so that it can stop without abandoning them."""

from collections.abc import Callable
from contextlib import suppress
from threading import Lock

from conversations.models import Message
from conversations.replies import lifecycle
from conversations.replies.lifecycle import share_connection


class RepliesInProgress:
    def __init__(self) -> None:
        self.replies: set[Message] = set()
        self._is_open = True
        self._taking = Lock()

    def work(self, answer: Callable[[Message], None]) -> None:
        while reply := self._take():
            try:
                with suppress(lifecycle.LeaseLost):
                    answer(reply)
            finally:
                self.replies.discard(reply)

    def close(self) -> None:
        """Take nothing more."""
        self._is_open = False

    @property
    def is_busy(self) -> bool:
        return self._taking.locked() or bool(self.replies)

    def renew_leases(self) -> None:
        """A reply cannot renew its own while it waits for a model to load or to embed."""
        for reply in self.replies.copy():
            with suppress(lifecycle.LeaseLost):
                lifecycle.write(reply)

    def interrupt(self) -> None:
        with self._taking:
            replies = self.replies.copy()
        for reply in replies:
            with suppress(lifecycle.LeaseLost):
                lifecycle.fail(reply, "interrupted", lifecycle.INTERRUPTED)

    def _take(self) -> Message | None:
        share_connection()  # Whoever has the lock may be waiting for one.
        with self._taking:
            reply = lifecycle.take_next() if self._is_open else None
            if reply:
                self.replies.add(reply)
            return reply


in_progress = RepliesInProgress()
