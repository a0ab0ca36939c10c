"""A user's export, written a message at a time, so that its size does not matter."""

from collections.abc import AsyncIterable, AsyncIterator

from asgiref.sync import sync_to_async
from django.contrib.auth.models import User
from django.db.models import Prefetch
from pydantic import BaseModel

from conversations.models import Conversation, Fact, Profile, ToolCall
from conversations.models.message import MessageQuerySet
from conversations.transfer.claims import ClaimEntry, claims_of
from conversations.transfer.format import (
    Archive,
    CalculationEntry,
    CallEntry,
    ConversationEntry,
    FactEntry,
    MessageEntry,
    ReplacedEntry,
)

ROWS_PER_QUERY = 200
FACTS = Fact.objects.select_related("assistant").order_by("stated_at", "id")
CALLS = ToolCall.objects.select_related("calculation")

Pieces = AsyncIterator[str]


async def export(user: User) -> Pieces:
    profile = await sync_to_async(Profile.of)(user.pk)
    archive = Archive.of(profile, conversations=())
    async for piece in _object(
        archive, conversations=_conversations(user), facts=_facts(user), claims=_claims(user)
    ):
        yield piece
    yield "\n"


async def _conversations(user: User) -> AsyncIterator[Pieces]:
    owned = Conversation.objects.owned_by(user).filter(temporary=False).select_related("assistant")
    async for row in owned.order_by("created_at", "id").aiterator(ROWS_PER_QUERY):
        entry = ConversationEntry.of(
            row, session_id=str(row.pk), assistant=row.assistant.slug, messages=()
        )
        yield _object(
            entry,
            messages=_messages(row.messages.current(), MessageEntry),
            replaced=_messages(row.messages.exclude(replaced_at=None), ReplacedEntry),
            calculations=_calculations(row),
        )


async def _messages(rows: MessageQuerySet, kind: type[MessageEntry]) -> AsyncIterator[Pieces]:
    rows = rows.prefetch_related(Prefetch("facts", FACTS), Prefetch("tool_calls", CALLS))
    async for row in rows.aiterator(ROWS_PER_QUERY):
        facts = [_fact(fact) for fact in row.facts.all()]
        calls = [_call(call) for call in row.tool_calls.all()]
        yield _object(kind.of(row, facts=facts, calls=calls))


def _call(row: ToolCall) -> CallEntry:
    card = getattr(row, "calculation", None)
    return CallEntry.of(row, calculation=card and CalculationEntry.of(card))


async def _calculations(conversation: Conversation) -> AsyncIterator[Pieces]:
    async for row in conversation.calculations.by_hand():
        yield _object(CalculationEntry.of(row))


async def _facts(user: User) -> AsyncIterator[Pieces]:
    async for row in FACTS.filter(owner=user, source=None).aiterator(ROWS_PER_QUERY):
        yield _object(_fact(row))


async def _claims(user: User) -> AsyncIterator[Pieces]:
    async for row in claims_of(user).aiterator(ROWS_PER_QUERY):
        yield _object(ClaimEntry.of_claim(row))


def _fact(row: Fact) -> FactEntry:
    return FactEntry.of(row, assistant=row.assistant.slug)


async def _object(entry: BaseModel, **lists: AsyncIterable[Pieces]) -> Pieces:
    """An entry as JSON, with its long lists filled in as they are read."""
    yield entry.model_dump_json(by_alias=True, exclude=set(lists)).removesuffix("}")
    for name, items in lists.items():
        yield f',"{name}":['
        separator = "\n"
        async for item in items:
            async for piece in item:
                yield separator + piece
                separator = ""
            separator = ",\n"
        yield "]"
    yield "}"
