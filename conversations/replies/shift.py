"""The replies that this process is writing, so that it can stop without abandoning them."""

from collections.abc import Callable
from contextlib import suppress
from threading import Lock

from conversations.models import Message
from conversations.replies import lifecycle
from conversations.replies.pool import share_connection


class Shift:
    def __init__(self) -> None:
        self.in_hand: set[Message] = set()
        self._is_open = True
        self._claiming = Lock()

    def work(self, answer: Callable[[Message], None]) -> None:
        while reply := self._claim():
            try:
                with suppress(lifecycle.ClaimLost):
                    answer(reply)
            finally:
                self.in_hand.discard(reply)

    def close(self) -> None:
        """Claim nothing more."""
        self._is_open = False

    @property
    def is_busy(self) -> bool:
        return self._claiming.locked() or bool(self.in_hand)

    def keep_claims(self) -> None:
        """A reply cannot renew its own while it waits for a model to load or to embed."""
        for reply in self.in_hand.copy():
            with suppress(lifecycle.ClaimLost):
                lifecycle.write(reply)

    def interrupt(self) -> None:
        with self._claiming:
            replies = self.in_hand.copy()
        for reply in replies:
            with suppress(lifecycle.ClaimLost):
                lifecycle.fail(reply, "interrupted", lifecycle.INTERRUPTED)

    def _claim(self) -> Message | None:
        share_connection()  # Whoever has the lock may be waiting for one.
        with self._claiming:
            reply = lifecycle.claim_next() if self._is_open else None
            if reply:
                self.in_hand.add(reply)
            return reply


shift = Shift()
