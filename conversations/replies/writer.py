"""Saving a reply while the model writes it."""

import time

from conversations.llm.messages import Event, Reasoning, Text
from conversations.llm.reasoning import split_reasoning
from conversations.models import Message
from conversations.replies import lifecycle
from conversations.text import storable

# Also how long Stop can take to reach a model that is silent.
HEARTBEAT_SECONDS = 0.5


class ReplyWriter:
    """Pages show only what is saved, so a crash loses nothing that was shown.

    Every method raises ClaimLost once the reply has been stopped, deleted or given up on.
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

    def add(self, events: list[Event]) -> None:
        written = "".join(event.text for event in events if isinstance(event, Text))
        reasoned = "".join(event.text for event in events if isinstance(event, Reasoning))
        self.written += storable(written)
        self.reasoned += storable(reasoned)
        if written or reasoned:
            self.save(complete=False)
        else:
            self.keep_claim()

    def save(self, *, complete: bool) -> None:
        reasoning, content = split_reasoning(self.written, complete=complete)
        self.reply.content = _paragraphs(self.earlier, content)
        self.reply.reasoning = _paragraphs(self.earlier_reasoning, self.reasoned, reasoning).strip()
        lifecycle.write(self.reply, content=self.reply.content, reasoning=self.reply.reasoning)
        self.saved_at = time.monotonic()

    def keep_claim(self) -> None:
        if time.monotonic() - self.saved_at >= HEARTBEAT_SECONDS:
            lifecycle.write(self.reply)
            self.saved_at = time.monotonic()

    def pause(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            time.sleep(min(left, HEARTBEAT_SECONDS))
            self.keep_claim()


def _paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))
