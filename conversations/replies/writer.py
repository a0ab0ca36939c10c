"""Saving a reply while the model writes it."""

import time

from conversations.llm.messages import Event, Reasoning, Text
from conversations.llm.reasoning import split_reasoning
from conversations.models import Message
from conversations.replies import lifecycle
from conversations.replies.lifecycle import share_connection
from conversations.text import storable

# Also how long Stop can take to reach a model that is silent.
HEARTBEAT_SECONDS = 0.5
SLOW_SAVE_SECONDS = 0.03
LONGEST_EASE_SECONDS = 1.5


class ReplyWriter:
    """Pages show only what is saved, so a crash loses nothing that was shown.

    Every method raises LeaseLost once the reply has been stopped, deleted or given up on.
    """

    def __init__(self, reply: Message) -> None:
        self.reply = reply
        self.saved_at = time.monotonic()
        self.begin_round()

    def begin_round(self) -> None:
        """What the model writes next follows what it wrote before calling tools."""
        self.earlier = self.reply.content
        self.earlier_reasoning = self.reply.reasoning
        self.written = ""
        self.reasoned = ""

    @property
    def has_begun(self) -> bool:
        return bool(self.written or self.reasoned)

    @property
    def has_said(self) -> bool:
        """Whether this round has added to the reply's text."""
        return self.reply.content != self.earlier

    def add(self, events: list[Event]) -> None:
        written = "".join(event.text for event in events if isinstance(event, Text))
        reasoned = "".join(event.text for event in events if isinstance(event, Reasoning))
        self.written += storable(written)
        self.reasoned += storable(reasoned)
        if written or reasoned:
            began_at = time.monotonic()
            self.save(complete=False)
            _ease_off(time.monotonic() - began_at)
        else:
            self.renew_lease()

    def say(self, text: str) -> None:
        """A paragraph that code wrote."""
        self.begin_round()
        self.written = storable(text)
        self.save(complete=True)
        self.begin_round()

    def save(self, *, complete: bool) -> None:
        reasoning, content = split_reasoning(self.written, complete=complete)
        self.reply.content = _paragraphs(self.earlier, content)
        self.reply.reasoning = _paragraphs(self.earlier_reasoning, self.reasoned, reasoning).strip()
        self._write(content=self.reply.content, reasoning=self.reply.reasoning)

    def renew_lease(self) -> None:
        if time.monotonic() - self.saved_at >= HEARTBEAT_SECONDS:
            self._write()
        share_connection()

    def pause(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            time.sleep(min(left, HEARTBEAT_SECONDS))
            self.renew_lease()

    def _write(self, **fields: str) -> None:
        lifecycle.write(self.reply, **fields)
        self.saved_at = time.monotonic()
        share_connection()


def _ease_off(save_took: float) -> None:
    """A slow save means a busy machine, which is better spent on fewer and larger ones."""
    if save_took > SLOW_SAVE_SECONDS:
        time.sleep(min(10 * save_took, LONGEST_EASE_SECONDS))


def _paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))
