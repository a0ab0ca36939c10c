"""Splitting a message into the passages that recall finds."""

from hashlib import blake2b
from itertools import pairwise

from semantic_text_splitter import TextSplitter

from conversations.memory.notes import spelt
from conversations.memory.words import terms
from conversations.models import Message, Passage
from conversations.models.passage import scope_of

PASSAGE_CHARACTERS = 900

_splitter = TextSplitter(PASSAGE_CHARACTERS)


def index_term(scope: str, term: str) -> str:
    """A word as the index holds it. No two users share one, so none slows another's search."""
    return "t" + blake2b(f"{scope} {term}".encode(), digest_size=7).hexdigest()


def position(turn: int, role: str = Message.Role.USER) -> int:
    return 2 * turn + (role != Message.Role.USER)


def passages_of(message: Message) -> list[Passage]:
    text, scope = message.content, scope_of(message.conversation)
    day = spelt(message.created_at.date())
    starts = [start for start, _ in _splitter.chunk_indices(text)]
    return [
        Passage(
            message=message,
            conversation_id=message.conversation_id,
            scope=scope,
            position=position(message.turn, message.role),
            start=start,
            end=end,
            message_length=len(text),
            terms=" ".join(index_term(scope, term) for term in terms(f"{text[start:end]} {day}")),
        )
        for start, end in pairwise([0, *starts[1:], len(text)])
    ]
