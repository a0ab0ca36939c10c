"""One conversation as a document to read."""

from collections.abc import AsyncIterator

from conversations.models import Conversation, Message
from conversations.transfer.exporting import ROWS_PER_QUERY


async def as_markdown(conversation: Conversation) -> AsyncIterator[str]:
    yield f"# {conversation.title or 'Conversation'}\n"
    async for message in conversation.messages.current().aiterator(ROWS_PER_QUERY):
        speaker = "You" if message.role == Message.Role.USER else conversation.assistant.name
        outcome = "" if message.status == Message.Status.DONE else f" ({message.status})"
        yield f"\n## {speaker}, {message.created_at:%Y-%m-%d %H:%M} UTC{outcome}\n"
        if text := message.content or message.error:
            yield f"\n{text}\n"
