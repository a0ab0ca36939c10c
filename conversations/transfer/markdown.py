"""One conversation as a document to read."""

from collections.abc import AsyncIterator

from asgiref.sync import sync_to_async

from conversations.models import Conversation, Message, Profile
from conversations.transfer.cards import Card, cards_of
from conversations.transfer.exporting import ROWS_PER_QUERY


async def as_markdown(conversation: Conversation) -> AsyncIterator[str]:
    owner = await sync_to_async(Profile.of)(conversation.owner_id)
    yield f"# {conversation.title or 'Conversation'}\n"
    cards = await sync_to_async(cards_of)(conversation)
    for card in cards.get(None, []):
        yield _section(card)
    async for message in conversation.messages.current().aiterator(ROWS_PER_QUERY):
        speaker = "You" if message.role == Message.Role.USER else conversation.assistant.name
        outcome = "" if message.status == Message.Status.DONE else f" ({message.status})"
        said_at = message.created_at.astimezone(owner.zone)
        yield f"\n## {speaker}, {said_at:%Y-%m-%d %H:%M %Z}{outcome}\n"
        if text := message.content or message.error:
            yield f"\n{text}\n"
        for card in cards.get(message.pk, []):
            yield _section(card)


def _section(card: Card) -> str:
    return f"\n### {card.title}\n\n" + "".join(f"- {line}\n" for line in card.lines)
