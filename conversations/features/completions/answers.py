"""A reply in OpenAI's shapes, whole or as a stream."""

import time
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from typing import Any

from asgiref.sync import sync_to_async
from django.conf import settings
from django.db import connection

from conversations.api import events, messages
from conversations.api.errors import DATABASE_FAULTS, NoReply
from conversations.models import Message
from conversations.services import chat, waiting

from . import asking, errors

STOPPED = "The reply was stopped in Advisor before it began. Send the message again."
END = "data: [DONE]\n\n"


@dataclass(frozen=True)
class Completion:
    owner_id: int
    exchange_id: int
    reply_id: int
    model: str
    stops: list[str]
    created: int = field(default_factory=lambda: int(time.time()))

    async def whole(self) -> dict[str, Any]:
        await waiting.for_end(self.reply_id, messages.patience())
        reply = await self._finished()
        message = {"role": "assistant", "content": self._text(reply.content), "refusal": None}
        choices = _choices(self._finish_reason(reply), message=message)
        return self._shape("chat.completion", choices=choices, usage=_usage(reply))

    async def stream(self, *, with_usage: bool) -> AsyncIterator[str]:
        def chunk(choices: list[Any], usage: object = None) -> str:
            extra = {"usage": usage} if with_usage else {}
            return events.event(self._shape("chat.completion.chunk", choices=choices, **extra))

        def change(sent: str, text: str) -> str:
            if text == sent:
                return events.KEEP_ALIVE
            # What was sent cannot be taken back, if it turns out to have been reasoning.
            added = text.removeprefix(sent) if text.startswith(sent) else f"\n\n{text}"
            return chunk(_choices(delta={"content": added}))

        sent, has_left = "", True
        try:
            yield chunk(_choices(delta={"role": "assistant", "content": ""}))
            async for so_far in waiting.texts(self.reply_id, messages.patience()):
                text = self._text(so_far, may_grow=True)
                yield change(sent, text)
                sent = text
            has_left = False
            reply = await self._finished()
        except NoReply as error:
            yield events.event(errors.described(error)[1])
        except DATABASE_FAULTS:
            has_left = False
            yield events.event(errors.described(NoReply(503, messages.LOST_TRACK))[1])
        else:
            yield change(sent, self._text(reply.content))
            yield chunk(_choices(self._finish_reason(reply), delta={}))
            if with_usage:
                yield chunk([], _usage(reply))
            yield END
        finally:
            if has_left:  # Closing the stream is all that a client's Stop button does.
                await _stop(self.reply_id)

    async def _finished(self) -> Message:
        reply = await messages.finished(self.reply_id)
        if not reply.content:
            raise NoReply(409, STOPPED)
        delivered = self._text(reply.content)
        await sync_to_async(asking.note_delivered)(self.exchange_id, self.owner_id, delivered)
        return reply

    def _text(self, text: str, *, may_grow: bool = False) -> str:
        """Up to the first stop sequence. An end that could yet become one is held back."""
        if places := [text.index(stop) for stop in self.stops if stop in text]:
            return text[: min(places)]
        held = max(map(len, self.stops), default=1) - 1 if may_grow else 0
        return text[: max(len(text) - held, 0)]

    def _finish_reason(self, reply: Message) -> str:
        is_cut = reply.cut_short or reply.status == Message.Status.STOPPED
        return "length" if is_cut and self._text(reply.content) == reply.content else "stop"

    def _shape(self, kind: str, **fields: object) -> dict[str, Any]:
        name = f"chatcmpl-{self.reply_id}"
        return {"id": name, "object": kind, "created": self.created, "model": self.model, **fields}


@sync_to_async
def _stop(reply_id: int) -> None:
    try:
        chat.stop(Message(pk=reply_id))
    finally:
        connection.close()  # The request may be over, and Django then closes none.


def _choices(finish_reason: str | None = None, **fields: object) -> list[dict[str, Any]]:
    return [{"index": 0, **fields, "logprobs": None, "finish_reason": finish_reason}]


def _usage(reply: Message) -> dict[str, int]:
    """Estimates where the server gave no count, and nothing for a reply that code wrote."""
    read = written = 0
    if record := getattr(reply, "receipt", None):
        read = record.prompt_tokens or record.estimated_tokens
        written = record.reply_tokens or settings.ADVISOR_TOKEN_COUNTER(reply.content)
    return {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
