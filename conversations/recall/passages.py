"""Splitting a message into the passages that recall finds."""

from hashlib import blake2b
from itertools import pairwise

from semantic_text_splitter import TextSplitter

from conversations.memory.notes import spelt
from conversations.memory.words import terms
from conversations.models import Message, Passage, Profile
from conversations.models.passage import scope_of

PASSAGE_CHARACTERS = 900

_splitter = TextSplitter(PASSAGE_CHARACTERS)


def index_term(scope: str, term: str) -> str:
    """A word as the index holds it. No two users share one, so none slows another's search."""
    return "t" + blake2b(f"{scope} {term}".encode(), digest_size=7).hexdigest()


def position(turn: int, role: str = Message.Role.USER) -> int:
    return 2 * turn + (role != Message.Role.USER)


def passages_of(message: Message, owner: Profile | None = None) -> list[Passage]:
    """Those that it already has get new terms, and keep their ids and vectors."""
    owner = owner or Profile.of(message.conversation.owner_id)
    day = spelt(owner.day_of(message.created_at))
    passages = list(message.passages.all()) or _split(message)
    for passage in passages:
        found_by = terms(f"{message.content[passage.start : passage.end]} {day}")
        passage.terms = " ".join(index_term(passage.scope, term) for term in found_by)
    return passages


def _split(message: Message) -> list[Passage]:
    text = message.content
    starts = [start for start, _ in _splitter.chunk_indices(text)]
    return [
        Passage(
            message=message,
            conversation_id=message.conversation_id,
            scope=scope_of(message.conversation),
            position=position(message.turn, message.role),
            start=start,
            end=end,
            message_length=len(text),
        )
        for start, end in pairwise([0, *starts[1:], len(text)])
    ]
