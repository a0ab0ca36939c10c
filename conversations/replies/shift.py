"""The replies that this process is writing, so that it can stop without abandoning them."""

from collections.abc import Callable
from contextlib import suppress
from threading import Lock

from conversations.models import Message
from conversations.replies import lifecycle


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

    def interrupt(self) -> None:
        with self._claiming:
            replies = list(self.in_hand)
        for reply in replies:
            with suppress(lifecycle.ClaimLost):
                lifecycle.fail(reply, "interrupted", lifecycle.INTERRUPTED)

    def _claim(self) -> Message | None:
        with self._claiming:
            reply = lifecycle.claim_next() if self._is_open else None
            if reply:
                self.in_hand.add(reply)
            return reply


shift = Shift()
