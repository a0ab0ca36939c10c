"""Saving a reply while the model writes it."""

import time
from threading import Lock

from conversations.llm.messages import Done, Event, Reasoning, Text
from conversations.llm.reasoning import split_reasoning
from conversations.models import Message
from conversations.replies import lifecycle
from conversations.replies.lifecycle import in_progress, share_connection
from conversations.text import storable

# Also how long Stop can take to reach a model that is silent.
HEARTBEAT_SECONDS = 0.5
# With more replies than this in a process, they are saved together, and less often.
CROWD = 8
PAUSE_PER_REPLY = 0.001
LONGEST_PAUSE_SECONDS = 1.5


class ReplyWriter:
    """Pages show only what is saved, so a crash loses nothing that was shown.

    Every method raises LeaseLost once the reply has been stopped, deleted or given up on.
    """

    def __init__(self, reply: Message) -> None:
        self.reply = reply
        self.saved_at = time.monotonic()
        self.was_left_out = False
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
        is_crowded = len(in_progress.replies) > CROWD
        if self.was_left_out or ((written or reasoned) and not is_crowded):
            self.save(complete=False)
        elif written or reasoned:
            self._compose(complete=False)
            _unsaved.add(self)
        else:
            self.renew_lease()
        _unsaved.save_if_due()
        share_connection()
        if is_crowded and not any(isinstance(event, Done) for event in events):
            time.sleep(_pause())

    def say(self, text: str) -> None:
        """A paragraph that code wrote."""
        self.begin_round()
        self.written = storable(text)
        self.save(complete=True)
        self.begin_round()

    def save(self, *, complete: bool) -> None:
        self._compose(complete=complete)
        _unsaved.withdraw(self)
        self._write(content=self.reply.content, reasoning=self.reply.reasoning)

    def _compose(self, *, complete: bool) -> None:
        reasoning, content = split_reasoning(self.written, complete=complete)
        self.reply.content = _paragraphs(self.earlier, content)
        self.reply.reasoning = _paragraphs(self.earlier_reasoning, self.reasoned, reasoning).strip()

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


class UnsavedTexts:
    """Whichever writer finds them due saves them all, in one transaction."""

    def __init__(self) -> None:
        self._texts: dict[ReplyWriter, tuple[str, str]] = {}
        self._saving = Lock()
        self._due_at = 0.0

    def add(self, writer: ReplyWriter) -> None:
        self._texts[writer] = writer.reply.content, writer.reply.reasoning

    def withdraw(self, writer: ReplyWriter) -> None:
        """So that an older text cannot land on the one that the writer is about to save."""
        share_connection()  # Whoever has the lock may be waiting for one.
        with self._saving:
            self._texts.pop(writer, None)
            writer.was_left_out = False

    def save_if_due(self) -> None:
        is_due = self._texts and time.monotonic() >= self._due_at
        if not is_due or not self._saving.acquire(blocking=False):
            return
        try:
            self._due_at = time.monotonic() + _pause()
            texts = {writer: self._texts.pop(writer) for writer in list(self._texts)}
            saved = lifecycle.write_texts({w.reply.pk: text for w, text in texts.items()})
            for writer in texts:
                # Its own write will wait for the lock, or tell it that the reply is lost.
                writer.was_left_out = writer.reply.pk not in saved
                writer.saved_at = time.monotonic()
        finally:
            self._saving.release()


_unsaved = UnsavedTexts()


def _pause() -> float:
    return min(len(in_progress.replies) * PAUSE_PER_REPLY, LONGEST_PAUSE_SECONDS)


def _paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))
